/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_TASKS_H
#define STACKHOG_TASKS_H

#include "record.h"

int tasks_init(void);
void tasks_exit(void);
bool tasks_renaming(struct task_struct *task, const union task_name *name);

#endif
