/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit Arm: the generic walker, with a decoder. ftrace's call follows the prologue. */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_arm)
#define ARCH_HOOK_AFTER_PROLOGUE 1
#define ARCH_IRQ_STACKS		IS_ENABLED(CONFIG_IRQSTACKS)
/* Otherwise current is found by masking the stack pointer. */
#define ARCH_SPARE_STACK	IS_ENABLED(CONFIG_THREAD_INFO_IN_TASK)

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_saved_regs arch_saved_regs
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at);

#ifdef CONFIG_SMP
/* secondary_start_kernel() is traced, and runs before the offset is set. */
#define arch_percpu_ready() (__my_cpu_offset == per_cpu_offset(raw_smp_processor_id()))
#endif

/* ftrace's entry pushes r0 to r3 and lr, under the lr that the function pushed for it. */
#define arch_hook_sp arch_hook_sp
static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	return current_stack_pointer + 6 * sizeof(long);
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = compat_ftrace_sp(fregs);
	if (at->sp)
		return;
	at->sp = find_pair(current_stack_pointer, current_stack_pointer, at->ip + MCOUNT_INSN_SIZE,
			   1, at->parent);
	if (at->sp)
		at->sp += 2 * sizeof(long);
}

#endif
