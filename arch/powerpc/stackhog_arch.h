/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ppc64le is walked by its back chain. A function calls ftrace before its prologue. There
 * is no spare stack, because with the hash MMU an interrupt can only be taken on a stack
 * whose mapping the kernel has pinned.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_ppc64le)
#define ARCH_IRQ_STACKS		2	/* one for hard interrupts and one for soft */
#define ARCH_WALKS		1
#define ARCH_SLOT_OFFSET	(STACK_FRAME_LR_SAVE * (int)sizeof(long))
#define ARCH_ENTRY_SLACK	8	/* a local call skips the two instructions that set r2 */

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_hook_sp(fregs) (((struct pt_regs *)(fregs))->gpr[1])

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
	at->parent = ((struct pt_regs *)fregs)->link;
}

#endif
