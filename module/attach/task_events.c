// SPDX-License-Identifier: GPL-2.0
/*
 * Follow tasks as they switch, change their names and die.
 *
 * Context: the probes are atomic, and the rest may sleep.
 */

#include <linux/tracepoint.h>

#include "attach/task_events.h"
#include "base/lock.h"
#include "base/percpu.h"
#include "capture/exits.h"
#include "capture/renames.h"
#include "capture/through.h"
#include "report/warnings.h"

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	renames_begin(task, comm);
}

/* The run queue is locked, and this is still @prev's stack. */
static void on_switch(void *data, bool preempt, struct task_struct *prev,
		      COMPAT_SWITCH_REST(struct task_struct *next))
{
	const struct watch *watch = cpu_switch_task(prev, next);

	lockdep_assert_irqs_disabled();
	if (watch)
		through_remember(watch);
	if (unlikely(compat_task_state(prev) & TASK_DEAD)) {
		renames_forget(prev);
		if (exits_note(prev))
			warnings_wake();
	}
}

static struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} probes[] = {
	{ .name = "sched_switch", .function = on_switch },
	{ .name = "task_rename", .function = on_rename },
};

static void find_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static void unregister_probes(unsigned int count)
{
	might_sleep();
	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function, NULL);
	tracepoint_synchronize_unregister();
}

int task_events_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(probes); i++) {
		struct probe *probe = &probes[i];
		int err = -ENOENT;

		for_each_kernel_tracepoint(find_tracepoint, probe);
		if (probe->tracepoint)
			err = tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
		if (err) {
			unregister_probes(i);
			return refuse(err, "cannot attach to the tracepoint %s: %d", probe->name, err);
		}
	}
	return 0;
}

void task_events_exit(void)
{
	unregister_probes(ARRAY_SIZE(probes));
}
