/* SPDX-License-Identifier: GPL-2.0 */
/* How much of its stack a task has ever written to. */
#ifndef STACKHOG_USAGE_H
#define STACKHOG_USAGE_H

#include "record.h"

struct usage {
	unsigned int used;
	pid_t pid;
	union task_name comm;
	struct task_struct *task;	/* with a reference; NULL once it has exited */
};

/* The live tasks, deepest first. */
struct census {
	unsigned int count;
	struct usage *tasks;
};

bool usage_copy_stack(struct task_struct *task, void *copy);
unsigned int usage_of_copy(const void *copy, bool *damaged);
int census_take(struct census *census);
void census_free(struct census *census);

#endif
