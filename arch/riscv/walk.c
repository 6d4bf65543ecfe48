// SPDX-License-Identifier: GPL-2.0
/* riscv64: s0 is a frame's top, with the return address and the caller's s0 just below. */

#include "arch.h"

bool arch_walk(struct record *record, const struct position *at, const struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp, link = 0;

	/* The chain has neither the traced function nor, until its own frame, the caller. */
	record_add(record, ROW_LINK, at->parent, record->depth);
	while (stack_spans(stack, low, fp - 16, 16)) {
		unsigned long caller = stack_word(fp - 8), next = stack_word(fp - 16);
		struct position interrupted;

		/* Some compilers have a leaf save s0 alone. */
		if (link && stack_holds(stack, caller)) {
			next = caller;
			caller = link;
		}
		record_add(record, ROW_FRAME, caller, stack->top - fp);
		link = 0;
		low = fp;
		if (record->stack == TASK_STACK && fp == (unsigned long)task_pt_regs(current))
			return true;

		/* Exception entry's labels are private, but it calls with s0 as the old sp. */
		if (arch_saved_regs(fp, stack, &interrupted) && next == interrupted.sp) {
			low = interrupted.sp;
			link = interrupted.parent;
			next = interrupted.fp;
			record_add(record, ROW_INTERRUPTED, interrupted.ip, stack->top - low);
			record_add(record, RAW_LINK, link, 0);
		}
		fp = next;
	}
	if (record->stack == IRQ_STACK)
		return low == stack->top;
	return low == (unsigned long)task_pt_regs(current);
}
