// SPDX-License-Identifier: GPL-2.0
/*
 * The mutex covers the settings, the hooks, the list of modules and the tables.
 * Its holder's stack is not sampled, so that stackhog does not measure itself.
 *
 * Context: process.
 */

#include "base/lock.h"
#include "base/percpu.h"

DEFINE_MUTEX(stackhog_mutex);
struct task_struct *stackhog_mutex_owner;

void stackhog_lock(void)
{
	mutex_lock(&stackhog_mutex);
	WRITE_ONCE(stackhog_mutex_owner, current);
}

void stackhog_unlock(void)
{
	WRITE_ONCE(stackhog_mutex_owner, NULL);
	mutex_unlock(&stackhog_mutex);
	/* The holder's window covered its whole stack. */
	cpu_close_own_task_window();
}
