// SPDX-License-Identifier: GPL-2.0
/*
 * riscv64: follow the frame pointers. s0 points at the top of a frame, and the return
 * address and the caller's s0 are saved just below that.
 *
 * Context: the CPU is claimed.
 */

#include "arch.h"

bool arch_walk(struct capture *capture, const struct position *at, const struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp, link = 0;

	/* The traced function has no frame yet, so its return address is not in the chain. */
	capture_add(capture, ENTRY_LINK, at->parent, capture->origin.depth);
	while (stack_spans(stack, low, fp - 16, 16)) {
		unsigned long caller = stack_word(fp - 8), next = stack_word(fp - 16);
		struct position interrupted;

		/*
		 * With some compilers a leaf function saves only s0, in the place where ra
		 * would be. Its caller's address is then still in the link register.
		 */
		if (link && stack_holds(stack, caller)) {
			next = caller;
			caller = link;
		}
		capture_add(capture, ENTRY_FRAME, caller, stack->top - fp);
		link = 0;
		low = fp;
		if (capture->origin.stack == TASK_STACK && fp == (unsigned long)task_pt_regs(current))
			return true;

		/*
		 * A module cannot recognise exception entry code by its address. But that
		 * code calls its handler with s0 set to the interrupted stack pointer.
		 */
		if (arch_saved_regs(fp, stack, &interrupted) && next == interrupted.sp) {
			low = interrupted.sp;
			link = interrupted.parent;
			next = interrupted.fp;
			capture_add(capture, ENTRY_INTERRUPTED, interrupted.ip, stack->top - low);
			capture_add(capture, ENTRY_LINK_REGISTER, link, 0);
		}
		fp = next;
	}
	if (capture->origin.stack == IRQ_STACK)
		return low == stack->top;
	return low == (unsigned long)task_pt_regs(current);
}
