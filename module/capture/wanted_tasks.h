/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks the user means: those in `cgroup`, and of them, those that are new. */
#ifndef STACKHOG_WANTED_TASKS_H
#define STACKHOG_WANTED_TASKS_H

#include <linux/sched.h>

/* This goes up whenever a task moves between cgroups. */
extern atomic_t cgroup_moves;

/* Under the mutex. */
int wanted_set_cgroup(const char *path);
const char *wanted_cgroup_path(void);
void wanted_restart(void);

/* Once nothing else can run. */
void wanted_free(void);

/* With interrupts off. */
bool task_is_wanted(struct task_struct *task);
bool task_is_new(struct task_struct *task);
void wanted_note_move(void);

#endif
