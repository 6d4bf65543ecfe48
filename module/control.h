/* SPDX-License-Identifier: GPL-2.0 */
/* The one mutex over everything that stackhog does in process context. */
#ifndef STACKHOG_CONTROL_H
#define STACKHOG_CONTROL_H

#include <linux/printk.h>
#include <linux/sched.h>

extern struct task_struct *control_owner;

void control_lock(void);
void control_unlock(void);

static inline bool control_held_by(const struct task_struct *task)
{
	return READ_ONCE(control_owner) == task;
}

/* Log why a request fails, and give its error. */
#define refuse(err, fmt, ...) ({ pr_err_ratelimited(fmt "\n", ##__VA_ARGS__); (err); })

#endif
