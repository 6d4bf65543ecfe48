// SPDX-License-Identifier: GPL-2.0
/* A task that dies with a damaged end-of-stack marker. */

#include <linux/kthread.h>
#include <linux/tracepoint.h>

#include "compat.h"
#include "test.h"

static struct task_struct *victim;

/*
 * The scheduler may check the marker and panic. So damage it after that check, from the
 * tracepoint of the task's last switch. This takes the tracepoint's first arguments only.
 */
static void on_switch(void *data, bool preempt, struct task_struct *prev)
{
	if (prev == victim && (task_run_state(prev) & TASK_DEAD)) {
		*end_of_stack(prev) = 0;
		WRITE_ONCE(victim, NULL);
	}
}

static void find_switch(struct tracepoint *tracepoint, void *found)
{
	if (!strcmp(tracepoint->name, "sched_switch"))
		*(struct tracepoint **)found = tracepoint;
}

static int die_at_once(void *unused)
{
	return 0;
}

int run_damaged_exit(long unused)
{
	struct task_struct *task = kthread_create(die_at_once, NULL, "overflowed");
	struct tracepoint *tracepoint = NULL;
	int err;

	if (IS_ERR(task))
		return PTR_ERR(task);
	for_each_kernel_tracepoint(find_switch, &tracepoint);
	victim = task;
	/* The higher priority makes this probe run before stackhog's own. */
	err = tracepoint_probe_register_prio(tracepoint, on_switch, NULL,
					     TRACEPOINT_DEFAULT_PRIO + 1);
	wake_up_process(task);
	if (err)
		return err;
	while (READ_ONCE(victim))
		schedule_timeout_idle(1);
	tracepoint_probe_unregister(tracepoint, on_switch, NULL);
	tracepoint_synchronize_unregister();
	return 0;
}
