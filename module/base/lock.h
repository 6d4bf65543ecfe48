/* SPDX-License-Identifier: GPL-2.0 */
/* The one mutex over everything that stackhog does in process context. */
#ifndef STACKHOG_LOCK_H
#define STACKHOG_LOCK_H

#include <linux/mutex.h>
#include <linux/printk.h>
#include <linux/sched.h>

extern struct mutex stackhog_mutex;
extern struct task_struct *stackhog_mutex_owner;

void stackhog_lock(void);
void stackhog_unlock(void);

#define assert_locked() lockdep_assert_held(&stackhog_mutex)

static inline bool holds_stackhog_mutex(const struct task_struct *task)
{
	return READ_ONCE(stackhog_mutex_owner) == task;
}

/* Log why a request fails, and evaluate to its error. */
#define refuse(err, fmt, ...) ({ pr_err_ratelimited(fmt "\n", ##__VA_ARGS__); (err); })

static inline int refuse_value(const char *setting, const char *text, const char *wanted)
{
	return refuse(-EINVAL, "%s: \"%*pE\" is not %s", setting, (int)strnlen(text, 64), text,
		      wanted);
}

#endif
