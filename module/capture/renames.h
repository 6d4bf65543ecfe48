/* SPDX-License-Identifier: GPL-2.0 */
/* Follow tasks that are changing their names. */
#ifndef STACKHOG_RENAMES_H
#define STACKHOG_RENAMES_H

#include "base/task_name.h"

/* From the tracepoints. */
void renames_begin(struct task_struct *task, const char *comm);
void renames_forget(struct task_struct *task);

/* With the CPU claimed. */
void renames_read_name(struct task_struct *task, union task_name *name);
bool renames_pending(struct task_struct *task);

#endif
