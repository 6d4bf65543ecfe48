// SPDX-License-Identifier: GPL-2.0
/*
 * The control lock covers the settings, the hooks, the list of modules and the
 * tables. Its holder's stack is not sampled: stackhog does not measure itself.
 */

#include <linux/mutex.h>

#include "control.h"
#include "cpu.h"

static DEFINE_MUTEX(control_mutex);
struct task_struct *control_owner;

void control_lock(void)
{
	mutex_lock(&control_mutex);
	WRITE_ONCE(control_owner, current);
}

void control_unlock(void)
{
	WRITE_ONCE(control_owner, NULL);
	mutex_unlock(&control_mutex);
	/* A task has a window only on the CPU that it runs on. */
	this_cpu_write(stackhog_cpu.windows[0].span, 0);
}
