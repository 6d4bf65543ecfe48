/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_TASKS_H
#define STACKHOG_TASKS_H

#include "record.h"

int tasks_init(void);
void tasks_exit(void);
void tasks_read_name(struct task_struct *task, union task_name *name);
bool tasks_renaming(struct task_struct *task);

#endif
