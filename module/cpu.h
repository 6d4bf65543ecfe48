/* SPDX-License-Identifier: GPL-2.0 */
/* What each CPU keeps to itself, so that a common call shares nothing. */
#ifndef STACKHOG_CPU_H
#define STACKHOG_CPU_H

/* For the trampolines: stackhog_cpu starts with its windows. */
#define WINDOW_LOW(n)	(16 * (n))
#define WINDOW_SPAN(n)	(16 * (n) + 8)

#ifndef __ASSEMBLY__

#include <linux/percpu.h>

#include "arch.h"

/* The running task's stack comes first, then the interrupt stacks. */
#define NR_WATCHES (1 + ARCH_IRQ_STACKS)

/*
 * A call needs no attention if its stack pointer is within @span bytes above
 * @low. A window lies inside one stack, so a call on any other falls outside
 * it. A span of 0 closes it, and the next call has it worked out afresh.
 */
struct window {
	unsigned long low;
	unsigned long span;
};

/* What a window is worked out from. */
struct watch {
	struct stack stack;
	unsigned long threshold;	/* only a greater depth is recorded */
	unsigned long mark;		/* see through.c */
};

enum counter {
	CAPTURES,
	MISSED_NMI,
	MISSED_OTHER_STACK,
	MISSED_RCU,
	MISSED_IN_HOOK,
	NR_COUNTERS,
};

struct stackhog_cpu {
	struct window windows[NR_WATCHES];
	struct watch watches[NR_WATCHES];
	/* Set, with interrupts off, while the calls that we make are to be ignored. */
	bool busy;
	bool mark_only;			/* check_stack() is not to sample this call */
	bool may_capture;		/* it is on the stack for that */
	struct position at;		/* its argument, kept off the stack */
	struct task_struct *next;	/* the task last switched to */
	struct record *scratch;
	void *spare_stack;
	unsigned long counters[NR_COUNTERS];
};

DECLARE_PER_CPU_ALIGNED(struct stackhog_cpu, stackhog_cpu);

int cpus_init(void);
void cpus_exit(void);
size_t cpus_memory(void);
unsigned long cpus_count(enum counter counter);
void cpus_close_windows(void);
void cpus_forget_marks(void);

#endif /* __ASSEMBLY__ */

#endif
