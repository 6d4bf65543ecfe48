/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ppc64le, with ftrace's call before the prologue. It has no spare stack: under
 * the hash MMU, only the stacks that the kernel has pinned can take an interrupt.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_ppc64le)
#define ARCH_IRQ_STACKS		2	/* one for hard interrupts and one for soft */
#define ARCH_WALKS		1
#define ARCH_SLOT_OFFSET	(STACK_FRAME_LR_SAVE * (int)sizeof(long))
#define ARCH_ENTRY_SLACK	8	/* the local entry point */

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_hook_sp(fregs) (((struct pt_regs *)(fregs))->gpr[1])

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
	at->parent = ((struct pt_regs *)fregs)->link;
}

#endif
