/* SPDX-License-Identifier: GPL-2.0 */
/* ppc64le is walked by its back chain. A function calls ftrace before its prologue. */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_ppc64le)
#define ARCH_IRQ_STACKS		2	/* one for hard interrupts and one for soft */
#define ARCH_WALKS		1
#define ARCH_ARGUMENTS		1
#define ARCH_SPARE_STACK	1
#define ARCH_SLOT_OFFSET	(STACK_FRAME_LR_SAVE * (int)sizeof(long))
#define ARCH_ENTRY_SLACK	8	/* a local call skips the two instructions that set r2 */

/* Under the hash MMU, an exception is safe only on a stack whose segment the kernel has pinned. */
#define arch_spare_stack_is_safe() radix_enabled()

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

/* Where the compiler leaves two nops at a function's entry, ftrace's site is the second. */
#if defined(CONFIG_ARCH_USING_PATCHABLE_FUNCTION_ENTRY) && !defined(CONFIG_PPC_FTRACE_OUT_OF_LINE)
#define arch_ftrace_site(callsite) ((callsite) + MCOUNT_INSN_SIZE)
#endif

#define arch_stack_floor arch_stack_floor
unsigned long arch_stack_floor(unsigned long address, unsigned long top);

#define arch_hook_sp(fregs) (((struct pt_regs *)(fregs))->gpr[1])

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
	at->parent = ((struct pt_regs *)fregs)->link;
}

static __always_inline void arch_arguments(unsigned long to[2], const struct position *at,
					   struct ftrace_regs *fregs)
{
	to[0] = ((struct pt_regs *)fregs)->gpr[3];
	to[1] = ((struct pt_regs *)fregs)->gpr[4];
}

#endif
