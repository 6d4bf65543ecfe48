// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit Arm: interrupt stacks and exception frames.
 *
 * Context: any.
 */

#include "arch.h"

/*
 * With CONFIG_VMAP_STACK a CPU also has an overflow stack. Unlike the interrupt stack, that
 * is not in vmalloc space.
 */
bool arch_irq_stack(const struct position *at, struct stack *stack)
{
	return is_vmalloc_addr((void *)at->sp - 1) == IS_ENABLED(CONFIG_VMAP_STACK) &&
	       aligned_stack(at->sp, stack);
}

bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at)
{
	struct pt_regs *regs = (struct pt_regs *)address;

	if (!stack_spans(stack, stack->base, address, sizeof(struct svc_pt_regs)))
		return false;
	at->sp = saved_reg(regs, ARM_sp);
	/* Exception entry may add a word for alignment, and a gap of 64 bytes for kprobes. */
	if (at->sp - address - sizeof(struct svc_pt_regs) > 68 ||
	    (saved_reg(regs, ARM_cpsr) & MODE_MASK) != SVC_MODE ||
	    saved_reg(regs, ARM_ORIG_r0) != ~0UL)
		return false;
	at->ip = saved_reg(regs, ARM_pc);
	at->parent = saved_reg(regs, ARM_lr);
	return true;
}
