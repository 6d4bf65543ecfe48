/* SPDX-License-Identifier: GPL-2.0 */
/*
 * riscv64 is walked by its frame pointers. In a kernel without them, objects.mk leaves
 * ARCH_WALKS unset, and the frames are searched for with the help of the decoder.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_IRQ_STACKS		(IS_ENABLED(CONFIG_IRQ_STACKS) && IS_ENABLED(CONFIG_VMAP_STACK))
#define ARCH_SPARE_STACK	1
#define ARCH_DIRECT		ARCH_IRQ_STACKS

#define ARCH_ARGUMENTS		1

#ifdef CONFIG_ARCH_HAS_SYSCALL_WRAPPER
#define ARCH_SYSCALL_GLOB	"__*_sys_*"
#define ARCH_SYSCALL_PREFIXES	"__riscv_sys_", "__riscv_compat_sys_"
#endif

#ifndef ARCH_WALKS
#define ARCH_WALKS 0
#endif

#define ARCH_ISA (ARCH_WALKS ? &isa_riscv64_fp : &isa_riscv64)

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_saved_regs arch_saved_regs
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at);

#define arch_function_site arch_function_site
unsigned long arch_function_site(unsigned long start);

#define arch_ftrace_site arch_ftrace_site
unsigned long arch_ftrace_site(unsigned long callsite);

#define arch_hook_sp(fregs) (arch_ftrace_regs(fregs)->sp)

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	unsigned long fp = (unsigned long)__builtin_frame_address(0);

	at->sp = arch_hook_sp(fregs);
	at->parent = arch_ftrace_regs(fregs)->ra;
	/*
	 * ftrace's entry code does not change s0, so our own chain of frames leads to the
	 * frame of the traced function's caller.
	 */
	while (ARCH_WALKS && fp < at->sp && fp > current_stack_pointer)
		fp = stack_word(fp - 16);
	at->fp = fp;
}

static __always_inline void arch_arguments(unsigned long to[2], const struct position *at,
					   struct ftrace_regs *fregs)
{
	to[0] = arch_ftrace_regs(fregs)->a0;
	to[1] = arch_ftrace_regs(fregs)->a1;
}

#endif
