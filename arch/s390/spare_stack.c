// SPDX-License-Identifier: GPL-2.0
/*
 * s390x: call a function on another stack.
 *
 * Context: the CPU is claimed.
 */

#include "arch.h"

#if ARCH_SPARE_STACK

typedef bool (*function_t)(void);

static void call(function_t function)
{
	function();
}

/*
 * A program check on a stack that the lowcore does not name is taken for an overflow, and
 * reading code may cause one. So the spare stack stands in for the task's there. With
 * interrupts off, nothing enters the kernel by that field meanwhile.
 */
void arch_call_on_stack(unsigned long top, bool (*function)(void))
{
	unsigned long own = this_lowcore()->kernel_stack, first = top - FIRST_FRAME_BYTES;

	WRITE_ONCE(this_lowcore()->kernel_stack, first);
	call_on_stack(1, first, void, call, function_t, function);
	WRITE_ONCE(this_lowcore()->kernel_stack, own);
}

#endif
