// SPDX-License-Identifier: GPL-2.0
/*
 * riscv64: interrupt stacks and exception frames.
 *
 * Context: any.
 */

#include "arch.h"

/* A CPU's only other stack is the overflow stack, and that is not in vmalloc space. */
bool arch_irq_stack(const struct position *at, struct stack *stack)
{
	return is_vmalloc_addr((void *)at->sp - 1) && aligned_stack(at->sp, stack);
}

bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at)
{
	struct pt_regs *regs = (struct pt_regs *)address;

	if (!stack_spans(stack, stack->base, address, sizeof(*regs)))
		return false;
	at->sp = saved_reg(regs, sp);
	if (at->sp != address + ALIGN(sizeof(*regs), 16))
		return false;
	/* A frame of the same size may have that word too, but it has s0 where the cause is. */
	if (!(saved_reg(regs, status) & SR_PP) || (saved_reg(regs, cause) & ~CAUSE_IRQ_FLAG) > 63)
		return false;
	at->ip = saved_reg(regs, epc);
	at->parent = saved_reg(regs, ra);
	at->fp = saved_reg(regs, s0);
	return true;
}
