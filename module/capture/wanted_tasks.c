// SPDX-License-Identifier: GPL-2.0
/*
 * Which tasks the user means. A task is wanted if it is in `cgroup` or below it, and is
 * new if it is wanted and has started since the records were last forgotten.
 *
 * Context: see wanted_tasks.h.
 */

#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "base/lock.h"
#include "base/percpu.h"
#include "capture/wanted_tasks.h"

atomic_t cgroup_moves __read_mostly;

/* Both are NULL while every task is wanted. */
static struct cgroup *wanted __read_mostly;
static char *wanted_path;

static atomic64_t started;

/* An empty @path wants every task. The caller then closes the windows. */
int wanted_set_cgroup(const char *path)
{
	struct cgroup *cgroup = NULL, *old = wanted;
	char *copy = NULL;

	assert_locked();
	if (*path) {
		cgroup = compat_cgroup_get(path);
		if (IS_ERR(cgroup))
			return PTR_ERR(cgroup);
		copy = kstrdup(path, GFP_KERNEL);
		if (!copy) {
			compat_cgroup_put(cgroup);
			return -ENOMEM;
		}
	}
	WRITE_ONCE(wanted, cgroup);
	cpus_wait_for_claims();
	if (old)
		compat_cgroup_put(old);
	kfree(wanted_path);
	wanted_path = copy;
	return 0;
}

const char *wanted_cgroup_path(void)
{
	assert_locked();
	return wanted_path;
}

void wanted_restart(void)
{
	atomic64_set(&started, ktime_get_ns());
}

void wanted_free(void)
{
	if (wanted)
		compat_cgroup_put(wanted);
	wanted = NULL;
	kfree(wanted_path);
	wanted_path = NULL;
}

/* A task's cgroups are freed by RCU. Where that is not watching, the task is nearly always idle. */
bool task_is_wanted(struct task_struct *task)
{
	struct cgroup *cgroup = READ_ONCE(wanted);
	bool inside;

	if (!cgroup)
		return true;
	if (!rcu_is_watching() || !cpu_online(raw_smp_processor_id()))
		return !is_idle_task(task);
	rcu_read_lock_sched_notrace();
	inside = compat_task_in_cgroup(task, cgroup);
	rcu_read_unlock_sched_notrace();
	return inside;
}

bool task_is_new(struct task_struct *task)
{
	return task->start_time >= atomic64_read(&started) && task_is_wanted(task);
}

/* Any running task may have moved, since a whole thread group can. */
void wanted_note_move(void)
{
	int cpu;

	if (!READ_ONCE(wanted))
		return;
	atomic_inc(&cgroup_moves);
	/* Pairs with the barrier in check_stack(), as the one in renames_begin() does. */
	smp_mb__after_atomic();
	for_each_online_cpu(cpu)
		cpu_close_task_window(cpu);
}
