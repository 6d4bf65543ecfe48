// SPDX-License-Identifier: GPL-2.0
/*
 * riscv64: follow the frame pointers. s0 points at the top of a frame, and the return
 * address and the caller's s0 are saved just below that.
 *
 * Context: the CPU is claimed.
 */

#include "arch.h"

/*
 * Whether a call that was made with these values of sp and s0 came from exception entry code.
 * A module cannot recognise that code by its address. But its sp points at the saved
 * registers, and s0 holds the interrupted stack pointer, or on the way out the previous mode.
 */
static bool from_entry_code(unsigned long sp, unsigned long s0, const struct stack *stack,
			    struct position *interrupted)
{
	return arch_saved_regs(sp, stack, interrupted) && (s0 == interrupted->sp || s0 == SR_PP);
}

bool arch_walk(struct capture *capture, const struct position *at, const struct stack *stack)
{
	unsigned long fp = at->fp, sp = at->sp;

	/* The traced function has no frame yet, so its return address is not in the chain. */
	capture_add(capture, ENTRY_LINK, at->parent, capture->origin.depth);
	while (capture->origin.stack == IRQ_STACK || sp != (unsigned long)task_pt_regs(current)) {
		unsigned long caller, next, link = 0;
		struct position interrupted;

		if (from_entry_code(sp, fp, stack, &interrupted)) {
			sp = interrupted.sp;
			fp = interrupted.fp;
			link = interrupted.parent;
			capture_add(capture, ENTRY_INTERRUPTED, interrupted.ip, stack->top - sp);
			capture_add(capture, ENTRY_LINK_REGISTER, link, 0);
		}
		if (!stack_spans(stack, sp, fp - 16, 16))
			return sp == (capture->origin.stack == IRQ_STACK ?
				      stack->top : (unsigned long)task_pt_regs(current));

		caller = stack_word(fp - 8);
		next = stack_word(fp - 16);
		/*
		 * With some compilers a leaf function saves only s0, in the place where ra
		 * would be. Its caller's address is then still in the link register.
		 */
		if (link && stack_holds(stack, caller)) {
			next = caller;
			caller = link;
		}
		capture_add(capture, ENTRY_FRAME, caller, stack->top - fp);
		sp = fp;
		fp = next;
	}
	return true;
}
