// SPDX-License-Identifier: GPL-2.0
/*
 * A task's threshold goes with its name, and the task_rename tracepoint fires just
 * before the name changes. So a task is noted here, and no window stays open for
 * it until its name has changed.
 *
 * Context: atomic.
 */

#include "base/percpu.h"
#include "capture/renames.h"

struct rename renames[1 << RENAME_BITS];

void renames_begin(struct task_struct *task, const char *comm)
{
	struct rename *rename = rename_of(task);

	if (!strncmp(task->comm, comm, TASK_COMM_LEN - 1))
		return;
	task_name_get(&rename->old, task);
	/* Pairs with the acquire in renames_read_name(), which reads the old name. */
	smp_store_release(&rename->task, task);
	/* Pairs with the barrier in check_stack(). */
	smp_mb();
	cpu_close_task_window(task_cpu(task));
}

void renames_forget(struct task_struct *task)
{
	if (READ_ONCE(rename_of(task)->task) == task)
		cmpxchg(&rename_of(task)->task, task, NULL);
}

void renames_read_name(struct task_struct *task, union task_name *name)
{
	struct rename *rename = rename_of(task);
	/* Pairs with the release in renames_begin(). */
	bool renaming = smp_load_acquire(&rename->task) == task;

	assert_claimed();
	task_name_get(name, task);
	if (unlikely(renaming) && !task_name_equal(&rename->old, name))
		renames_forget(task);
}
