/* SPDX-License-Identifier: GPL-2.0 */
/* x86-64, with ORC or frame pointers. */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#include <asm/asm.h>

#define ARCH_ISA		(&isa_x86_64)
#define ARCH_IRQ_STACKS		1
#define ARCH_WALKS		1
#define ARCH_UNDOES_HOOKS	1
#define ARCH_SPARE_STACK	1
#define ARCH_DIRECT		1

#define arch_irq_stack arch_irq_stack
bool arch_irq_stack(const struct position *at, struct stack *stack);

#define arch_call_before arch_call_before
enum flow arch_call_before(unsigned long address, unsigned long *target);

#define arch_is_thunk arch_is_thunk
bool arch_is_thunk(const char *name);

#define arch_function_site arch_function_site
unsigned long arch_function_site(unsigned long start);

#define arch_hook_sp arch_hook_sp

#ifdef CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS

/* This points at the traced function's return address. */
static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	return ((struct pt_regs *)fregs)->sp;
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
	at->fp = ((struct pt_regs *)fregs)->bp;
}

#else

/*
 * ftrace passes registers only to those who pay for saving all of them. But its
 * frame always starts with a pt_regs that has ip and bp filled in, and ends with
 * the address that it returns to, which is that ip again.
 */
#define FTRACE_FRAME (sizeof(struct pt_regs) + (IS_ENABLED(CONFIG_FRAME_POINTER) ? 40 : 0))

static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	return current_stack_pointer + sizeof(long) + FTRACE_FRAME + sizeof(long);
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	const unsigned int ip_offset = offsetof(struct pt_regs, ip);
	unsigned long ip = at->ip + MCOUNT_INSN_SIZE, found = current_stack_pointer + ip_offset;
	struct pt_regs *regs = fregs;

	if (regs) {
		at->sp = regs->sp;
		at->fp = regs->bp;
		return;
	}
	/* The unsaved registers may hold an old pair, but not with a call just below. */
	do {
		found = find_pair(current_stack_pointer, found + sizeof(long), ip,
				  (FTRACE_FRAME - ip_offset) / 8, ip);
		if (!found) {
			at->sp = 0;
			return;
		}
		regs = (struct pt_regs *)(found - ip_offset);
	} while (stack_word((unsigned long)regs - sizeof(long)) < __START_KERNEL_map ||
		 saved_reg(regs, orig_ax));
	at->sp = (unsigned long)regs + FTRACE_FRAME + sizeof(long);
	at->fp = saved_reg(regs, bp);
}

#endif

#endif
