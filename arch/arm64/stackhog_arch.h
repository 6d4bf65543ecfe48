/* SPDX-License-Identifier: GPL-2.0 */
/* arm64, with ftrace's call before the prologue. */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#include <asm/memory.h>

/* Interrupt stacks are aligned only when they are vmapped. */
#define ARCH_IRQ_STACKS		IS_ENABLED(CONFIG_VMAP_STACK)
#define ARCH_WALKS		1
#define ARCH_SPARE_STACK	1
#define ARCH_DIRECT		ARCH_IRQ_STACKS

/* A signature replaces the upper bits, all ones in a kernel address, but for bit 55. */
#define arch_strip arch_strip
static inline unsigned long arch_strip(unsigned long word)
{
	return word & BIT(55) ? word | ~0UL << vabits_actual : word;
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
#define ftrace_fp(fregs) (arch_ftrace_regs(fregs)->fp)
#define ftrace_lr(fregs) (arch_ftrace_regs(fregs)->lr)
#define arch_hook_sp(fregs) (arch_ftrace_regs(fregs)->sp)
#else
/* Even the cheap entry passes a pt_regs, with all that is needed here. */
#define ftrace_fp(fregs) (((struct pt_regs *)(fregs))->regs[29])
#define ftrace_lr(fregs) (((struct pt_regs *)(fregs))->regs[30])
#define arch_hook_sp(fregs) (((struct pt_regs *)(fregs))->sp)
#endif

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
	at->fp = ftrace_fp(fregs);
	at->parent = ftrace_lr(fregs);
}

#endif
