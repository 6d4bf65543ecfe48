/* SPDX-License-Identifier: GPL-2.0 */
/* A task's name, in a form that is quick to compare. For any context. */
#ifndef STACKHOG_TASK_NAME_H
#define STACKHOG_TASK_NAME_H

#include <linux/sched.h>

/* It is padded with zeroes, so that two can be compared a word at a time. */
union task_name {
	char text[TASK_COMM_LEN];
	unsigned long words[TASK_COMM_LEN / sizeof(long)];
};

static inline void task_name_get(union task_name *name, const struct task_struct *task)
{
	unsigned int i;
	char c = 1;

	for (i = 0; i < TASK_COMM_LEN; i++) {
		c = c && i < TASK_COMM_LEN - 1 ? READ_ONCE(task->comm[i]) : 0;
		name->text[i] = c;
	}
}

static inline bool task_name_equal(const union task_name *a, const union task_name *b)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(a->words); i++)
		if (a->words[i] != b->words[i])
			return false;
	return true;
}

#endif
