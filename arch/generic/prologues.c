// SPDX-License-Identifier: GPL-2.0
/*
 * Follow a stack by the prologues of its functions.
 *
 * Context: any, a crash included.
 */

#include "arch.h"

/*
 * Move @at from its function to that function's caller, by decoding the prologue. This is
 * for an architecture without a walker. It fails when it meets the registers saved by an
 * exception.
 */
bool step_by_prologue(struct position *at, const struct stack *stack)
{
	struct position interrupted;
	struct frame_layout layout;

	if (arch_saved_regs(at->sp, stack, &interrupted) ||
	    !frame_during_call_unnamed(&kernel_code, at->ip, &layout) ||
	    !stack_spans(stack, at->sp, at->sp + layout.size - layout.link, sizeof(long)))
		return false;
	at->sp += layout.size;
	at->ip = stack_word(at->sp - layout.link);
	return true;
}
