/* SPDX-License-Identifier: GPL-2.0 */
/* Follow tasks that are changing their names. */
#ifndef STACKHOG_RENAMES_H
#define STACKHOG_RENAMES_H

#include <linux/hash.h>

#include "base/task_name.h"

#define RENAME_BITS 4

struct rename {
	struct task_struct *task;
	union task_name old;
};

extern struct rename renames[1 << RENAME_BITS];

static __always_inline struct rename *rename_of(struct task_struct *task)
{
	return &renames[hash_ptr(task, RENAME_BITS)];
}

/* From the tracepoints. */
void renames_begin(struct task_struct *task, const char *comm);
void renames_forget(struct task_struct *task);

/* With the CPU claimed. */
void renames_read_name(struct task_struct *task, union task_name *name);

/* Ask this after opening @task's window, with a full barrier in between. */
static __always_inline bool renames_pending(struct task_struct *task)
{
	return READ_ONCE(rename_of(task)->task) == task;
}

#endif
