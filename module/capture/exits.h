/* SPDX-License-Identifier: GPL-2.0 */
/* The watermarks of tasks that have exited. */
#ifndef STACKHOG_EXITS_H
#define STACKHOG_EXITS_H

#include <linux/sizes.h>

#include "base/task_name.h"

#define NR_EXITED	16
#define NR_BUCKETS	(THREAD_SIZE / SZ_1K)

struct watermark {
	unsigned int used;
	pid_t pid;
	union task_name comm;
	bool exited;
};

/* The tasks that a list of watermarks is taken from. See capture/wanted_tasks.c. */
enum task_set { ALL_TASKS, NEW_TASKS, NR_TASK_SETS };

/* The line of the histogram that a watermark counts on. */
static inline unsigned int watermark_bucket(unsigned int used)
{
	return used ? (used - 1) / SZ_1K : 0;
}

/* From a dead task's last switch. Returns whether its stack had overflowed. */
bool exits_note(struct task_struct *task);

/* In process context. */
unsigned int exits_list(enum task_set set, struct watermark marks[NR_EXITED]);
void exits_forget_new(void);
unsigned long exits_in_bucket(unsigned int bucket);
unsigned int exits_take_damaged(void);

#endif
