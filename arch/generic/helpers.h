/* SPDX-License-Identifier: GPL-2.0 */
/* What several architectures have in common. For any context. */
#ifndef STACKHOG_HELPERS_H
#define STACKHOG_HELPERS_H

#include <linux/uaccess.h>

/* No architecture's ftrace site is further than this from its entry in ftrace_callsites. */
#define MAX_SITE_ADJUSTMENT 32

/* More than any ftrace entry and the callbacks' dispatcher put on the stack together. */
#define MAX_FTRACE_BYTES 2048

extern const struct code kernel_code;

bool step_by_prologue(struct position *at, const struct stack *stack);

/* Above this, a stack has only entry code, whose frames no prologue describes. */
static inline unsigned long outermost_frame(const struct stack *stack)
{
	return stack->top - sizeof(struct pt_regs) - 64;
}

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
 * For an ftrace entry that passes no registers: the lowest word from @from up that is
 * @first and has @second a @gap of words above it. Returns 0 if there is none within
 * what ftrace may have pushed above @sp, which is the caller's own stack pointer.
 */
static __always_inline unsigned long find_pair(unsigned long sp, unsigned long from,
					       unsigned long first, unsigned int gap,
					       unsigned long second)
{
	unsigned long end = sp + MAX_FTRACE_BYTES;

	if (on_stack_of(current, sp))
		end = min(end, (unsigned long)current->stack + THREAD_SIZE);
	for (; from + gap * sizeof(long) < end; from += sizeof(long))
		if (stack_word(from) == first && stack_word(from + gap * sizeof(long)) == second)
			return from;
	return 0;
}

#endif
