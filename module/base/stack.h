/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel stack, a position on one, and how to read from it. For any context. */
#ifndef STACKHOG_STACK_H
#define STACKHOG_STACK_H

#include <linux/compiler.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>
#include <linux/types.h>

enum stack_kind { TASK_STACK, IRQ_STACK, NR_STACK_KINDS };

struct stack {
	unsigned long base;	/* the lowest address */
	unsigned long end;	/* the lowest address that frames may use */
	unsigned long top;	/* one past the highest address */
};

/* A function as it is entered, or as it was interrupted. */
struct position {
	unsigned long ip;
	unsigned long parent;	/* where it will return to */
	unsigned long sp;
	unsigned long fp;
};

/* The bytes that lie below the end-of-stack marker of a task's stack. */
#define STACK_RESERVED (IS_ENABLED(CONFIG_THREAD_INFO_IN_TASK) ? 0 : sizeof(struct thread_info))

static inline void task_stack_at(struct stack *stack, const void *base)
{
	stack->base = (unsigned long)base;
	stack->end = stack->base + STACK_RESERVED;
	stack->top = stack->base + THREAD_SIZE;
}

/* Whether @sp is a stack pointer into @stack. That of an empty stack equals its top. */
static __always_inline bool stack_holds(const struct stack *stack, unsigned long sp)
{
	return sp > stack->base && sp <= stack->top;
}

static __always_inline bool on_stack_of(const struct task_struct *task, unsigned long sp)
{
	return task && sp - (unsigned long)task->stack - 1 < THREAD_SIZE;
}

/* Whether @size bytes at @address can be read from @stack, at or above @low. */
static inline bool stack_spans(const struct stack *stack, unsigned long low,
			       unsigned long address, size_t size)
{
	return address >= low && address <= stack->top - size &&
	       IS_ALIGNED(address, sizeof(long));
}

/* KASAN must not check this, since other functions' frames hold its red zones. */
static inline unsigned long stack_word(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
}

#define saved_reg(regs, field) stack_word((unsigned long)&(regs)->field)

/*
 * The bytes at the top of a task's stack that hold the registers of user space,
 * with any padding above them. Some architectures give a kernel thread none.
 */
static inline unsigned long user_regs_bytes(void)
{
	unsigned long regs = (unsigned long)task_pt_regs(current);

	if (!on_stack_of(current, regs))
		return sizeof(struct pt_regs);
	return (unsigned long)current->stack + THREAD_SIZE - regs;
}

#endif
