// SPDX-License-Identifier: GPL-2.0
/*
 * The mutex covers the settings, the list of modules and the tables. Whoever changes a
 * setting or the hooks takes the change mutex before it, and holds only that one while
 * ftrace patches the kernel, which can take seconds. So readers do not wait for ftrace.
 *
 * The stack of a task that holds either is not sampled, so that stackhog does not
 * measure itself.
 *
 * Context: process.
 */

#include "base/lock.h"
#include "base/percpu.h"

struct lock stackhog_mutex = { .mutex = __MUTEX_INITIALIZER(stackhog_mutex.mutex) };
struct lock change_mutex = { .mutex = __MUTEX_INITIALIZER(change_mutex.mutex) };

static void take(struct lock *lock)
{
	mutex_lock(&lock->mutex);
	WRITE_ONCE(lock->owner, current);
}

static void release(struct lock *lock)
{
	WRITE_ONCE(lock->owner, NULL);
	mutex_unlock(&lock->mutex);
	/* The holder's window covered its whole stack. */
	cpu_close_own_task_window();
}

void stackhog_lock(void)
{
	take(&stackhog_mutex);
}

void stackhog_unlock(void)
{
	release(&stackhog_mutex);
}

void stackhog_begin_change(void)
{
	take(&change_mutex);
	take(&stackhog_mutex);
}

void stackhog_end_change(void)
{
	release(&stackhog_mutex);
	release(&change_mutex);
}
