/* SPDX-License-Identifier: GPL-2.0 */
/*
 * 32-bit Arm is walked by its unwind tables. Without them, frames are searched for with the
 * help of the decoder. A function calls ftrace after its prologue.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_arm)
#define ARCH_HOOK_AFTER_PROLOGUE 1
#define ARCH_ARGUMENTS		1
#define ARCH_IRQ_STACKS		IS_ENABLED(CONFIG_IRQSTACKS)
/* Without this option, current is found from the stack pointer, so stacks cannot be switched. */
#define ARCH_SPARE_STACK	IS_ENABLED(CONFIG_THREAD_INFO_IN_TASK)

/* The kernel defines this if it has unwind tables, and keeps each module's on a list. */
#ifdef ELF_SECTION_UNWIND
#define ARCH_WALKS		1
#define ARCH_UNDOES_HOOKS	1

#define arch_init arch_init
void arch_init(const struct extent *text);
#endif

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_saved_regs arch_saved_regs
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at);

#ifdef CONFIG_SMP
/* secondary_start_kernel() is traced, and it is entered before the per-CPU offset is set. */
#define arch_percpu_ready() (__my_cpu_offset == per_cpu_offset(raw_smp_processor_id()))
#endif

/*
 * At least six words lie between the traced function's stack pointer and ours. The function
 * pushes lr before it calls ftrace, and ftrace's entry code pushes r0 to r3 and lr.
 */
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

static __always_inline void arch_arguments(unsigned long to[2], const struct position *at,
					   struct ftrace_regs *fregs)
{
	/* A pt_regs begins with r0 and r1, and so does what the cheaper entry pushes. */
	unsigned long r0 = fregs ? (unsigned long)fregs : at->sp - 6 * sizeof(long);

	to[0] = stack_word(r0);
	to[1] = stack_word(r0 + sizeof(long));
}

#endif
