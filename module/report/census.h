/* SPDX-License-Identifier: GPL-2.0 */
/* The watermarks of the tasks that are alive. */
#ifndef STACKHOG_CENSUS_H
#define STACKHOG_CENSUS_H

#include "capture/exits.h"

struct counted_task {
	struct watermark mark;
	struct task_struct *task;	/* with a reference */
	bool new;
};

/* Deepest first. */
struct census {
	unsigned int count;
	struct counted_task *tasks;
};

bool copy_task_stack(struct task_struct *task, void *copy);
int census_take(struct census *census);
void census_free(struct census *census);

#endif
