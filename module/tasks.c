// SPDX-License-Identifier: GPL-2.0
/* Follow tasks as they switch, change their names and die. */

#include <linux/hash.h>
#include <linux/tracepoint.h>

#include "control.h"
#include "cpu.h"
#include "tasks.h"
#include "through.h"
#include "watermarks.h"

#define RENAME_BITS 4

/*
 * A threshold goes with a name, and the tracepoint fires just before the name
 * changes. No window stays open for a task in here until it has changed.
 */
static struct rename {
	struct task_struct *task;
	union task_name old;
} renames[1 << RENAME_BITS];

static struct rename *rename_of(struct task_struct *task)
{
	return &renames[hash_ptr(task, RENAME_BITS)];
}

void tasks_read_name(struct task_struct *task, union task_name *name)
{
	struct rename *rename = rename_of(task);
	/* Pairs with the release in on_rename(). */
	bool renaming = smp_load_acquire(&rename->task) == task;

	task_name_get(name, task);
	if (unlikely(renaming) && !task_name_equal(&rename->old, name))
		cmpxchg(&rename->task, task, NULL);
}

/* To be asked after opening @task's window. */
bool tasks_renaming(struct task_struct *task)
{
	/* Either this sees the entry, or on_rename() closes the window after us. */
	smp_mb();
	return READ_ONCE(rename_of(task)->task) == task;
}

static void on_rename(void *data, struct task_struct *task, const char *comm)
{
	struct rename *rename = rename_of(task);

	if (!strncmp(task->comm, comm, TASK_COMM_LEN - 1))
		return;
	task_name_get(&rename->old, task);
	/* Pairs with the acquire in tasks_read_name(). */
	smp_store_release(&rename->task, task);
	/* Pairs with the barrier in tasks_renaming(). */
	smp_mb();
	WRITE_ONCE(per_cpu(stackhog_cpu, task_cpu(task)).windows[0].span, 0);
}

/* The run queue is locked, interrupts are off, and this is still @prev's stack. */
static void on_switch(void *data, bool preempt, struct task_struct *prev,
		      COMPAT_SWITCH_REST(struct task_struct *next))
{
	struct stackhog_cpu *cpu = raw_cpu_ptr(&stackhog_cpu);
	struct watch *watch = &cpu->watches[0];
	bool watched = watch->stack.base == (unsigned long)task_stack_page(prev);

	cpu->next = next;
	if (watched)
		through_remember(watch);

	if (unlikely(compat_task_state(prev) & TASK_DEAD)) {
		if (READ_ONCE(rename_of(prev)->task) == prev)
			cmpxchg(&rename_of(prev)->task, prev, NULL);
		watermarks_task_died(prev);
	}

	/*
	 * @prev's window serves its last few calls, and @next's first call
	 * replaces it. If no such call came, it must not outlast another
	 * switch: its task may have been renamed since, or its stack reused.
	 */
	if (!watched) {
		cpu->windows[0].span = 0;
		watch->stack.base = 0;
	}
}

static struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} probes[] = {
	{ "sched_switch", on_switch },
	{ "task_rename", on_rename },
};

static void find_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static void unregister_probes(unsigned int count)
{
	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function, NULL);
	tracepoint_synchronize_unregister();
}

int tasks_init(void)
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

void tasks_exit(void)
{
	unregister_probes(ARRAY_SIZE(probes));
}
