// SPDX-License-Identifier: GPL-2.0
/*
 * ppc64le: follow the back chain. A function saves its return address in its caller's frame.
 *
 * Context: the CPU is claimed.
 */

#include <linux/magic.h>

#include "arch.h"
#include "stubs.h"

/* The offset of the saved registers in an exception's frame. Older kernels use another name. */
#ifndef STACK_INT_FRAME_REGS
#define STACK_INT_FRAME_REGS STACK_FRAME_OVERHEAD
#endif

static struct pt_regs *exception_regs(unsigned long sp, const struct stack *stack)
{
	struct pt_regs *regs = (struct pt_regs *)(sp + STACK_INT_FRAME_REGS);

	/* An ordinary frame may hold old saved registers, but it will rarely have this size too. */
	if (stack_word(sp) != sp + STACK_INT_FRAME_SIZE ||
	    !stack_spans(stack, sp, (unsigned long)regs, sizeof(*regs)))
		return NULL;
	return saved_reg(regs, gpr[1]) == stack_word(sp) ? regs : NULL;
}

bool arch_walk(struct capture *capture, const struct position *at, const struct stack *stack)
{
	unsigned long sp = at->sp;

	/* The traced function has no frame yet, so its caller's is the first. */
	capture_add(capture, ENTRY_LINK, at->parent, capture->origin.depth);
	while (stack_spans(stack, at->sp, sp, STACK_FRAME_MIN_SIZE)) {
		struct pt_regs *regs = exception_regs(sp, stack);
		unsigned long next = stack_word(sp);

		/* The last frame points to another stack, to user space or nowhere. */
		if (!stack_spans(stack, sp + 1, next, STACK_FRAME_MIN_SIZE))
			return stack->top - sp <= STACK_INT_FRAME_SIZE + STACK_FRAME_MIN_SIZE;
		if (regs) {
			struct position interrupted;

			interrupted_at(&interrupted, regs);
			capture_add(capture, ENTRY_INTERRUPTED, interrupted.ip, stack->top - next);
			capture_add(capture, ENTRY_LINK_REGISTER, interrupted.parent, 0);
		} else {
			capture_add(capture, ENTRY_FRAME, stack_word(next + ARCH_SLOT_OFFSET),
				   stack->top - next);
		}
		sp = next;
	}
	return false;
}

bool arch_irq_stack(const struct position *at, struct stack *stack)
{
	unsigned long top = ALIGN(at->sp, THREAD_SIZE);

	if (top == ALIGN((unsigned long)local_paca->emergency_sp, THREAD_SIZE))
		return false;
#ifdef CONFIG_PPC_BOOK3S_64
	if (top == ALIGN((unsigned long)local_paca->nmi_emergency_sp, THREAD_SIZE) ||
	    top == ALIGN((unsigned long)local_paca->mc_emergency_sp, THREAD_SIZE))
		return false;
#endif
	/*
	 * In real mode the same stacks have other addresses, which must not be taken for
	 * new ones.
	 */
	return is_kernel_addr(at->sp) && aligned_stack(at->sp, stack);
}

/*
 * Each call of a live-patched function puts three words at the end of the task's stack. The
 * last of them is another end-of-stack marker, and they stay after the call has returned.
 */
unsigned long arch_stack_floor(unsigned long address, unsigned long top)
{
	const unsigned int note = 3 * sizeof(long);

	while (address + note <= top && stack_word(address + note - sizeof(long)) == STACK_END_MAGIC)
		address += note;
	return address;
}
