/* SPDX-License-Identifier: GPL-2.0 */
/*
 * MicroBlaze has no frame pointer, but a frame is made by one instruction and
 * has r15 at its bottom, so prologues place every frame. ftrace's call follows
 * the prologue. Interrupts use the task's stack.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA (&isa_microblaze)
#define ARCH_HOOK_AFTER_PROLOGUE 1
#define ARCH_EXACT_LAYOUT 1

#define arch_may_read arch_may_read
bool arch_may_read(unsigned long address);

#define arch_saved_regs arch_saved_regs
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at);

/* _mcount's frame: it starts with its own r15, and the function's comes right after it. */
#define MCOUNT_WORDS 30

static __always_inline unsigned long own_sp(void)
{
	unsigned long sp;

	asm volatile("addk %0, r1, r0" : "=r" (sp));
	return sp;
}

#define arch_hook_sp arch_hook_sp
static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	return own_sp() + MCOUNT_WORDS * sizeof(long);
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = find_pair(own_sp(), own_sp(), at->ip + 4, MCOUNT_WORDS, at->parent);
	if (at->sp)
		at->sp += MCOUNT_WORDS * sizeof(long);
}

#endif
