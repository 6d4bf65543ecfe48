/* SPDX-License-Identifier: GPL-2.0 */
/* What several architectures have in common. */
#ifndef STACKHOG_HELPERS_H
#define STACKHOG_HELPERS_H

#include <linux/uaccess.h>

static inline bool read_code(void *code, unsigned long address, size_t size)
{
	return !copy_from_kernel_nofault(code, (void *)address, size);
}

/* For an interrupt stack that has the size and the alignment of a task's. */
static inline bool aligned_stack(unsigned long sp, struct stack *stack)
{
	stack->base = ALIGN_DOWN(sp - 1, THREAD_SIZE);
	stack->end = stack->base;
	stack->top = stack->base + THREAD_SIZE;
	return true;
}

/*
 * For an ftrace entry that passes no registers: the lowest word from @sp up that
 * is @first and has @second a @gap of words above it. The caller knows of one.
 */
static __always_inline unsigned long find_pair(unsigned long sp, unsigned long first,
					       unsigned int gap, unsigned long second)
{
	while (stack_word(sp) != first || stack_word(sp + gap * sizeof(long)) != second)
		sp += sizeof(long);
	return sp;
}

#endif
