// SPDX-License-Identifier: GPL-2.0
/*
 * Read each task's watermark as it dies. That is done at its last switch, since
 * sched_process_exit comes before it closes its files, which can be the deepest part.
 *
 * Context: see exits.h.
 */

#include "base/percpu.h"
#include "capture/deepest.h"
#include "capture/exits.h"
#include "capture/read_stack.h"
#include "capture/wanted_tasks.h"

struct histogram {
	unsigned long tasks[NR_BUCKETS];
};

static DEFINE_PER_CPU(struct histogram, histogram);
static atomic_t nr_damaged;

/* Deepest first, under the store lock. */
static struct watermark exited[NR_TASK_SETS][NR_EXITED];

static bool belongs_in(enum task_set set, const struct watermark *mark)
{
	return mark->used > READ_ONCE(exited[set][NR_EXITED - 1].used);
}

/* Returns whether @mark is the deepest so far. */
static bool insert(struct watermark *list, const struct watermark *mark)
{
	unsigned int i = NR_EXITED;

	store_lock();
	for (; i && list[i - 1].used < mark->used; i--)
		if (i < NR_EXITED)
			list[i] = list[i - 1];
	if (i < NR_EXITED)
		list[i] = *mark;
	store_unlock();
	return !i;
}

bool exits_note(struct task_struct *task)
{
	struct watermark mark = { .pid = task_pid_nr(task), .exited = true };
	struct cpu_work *work;
	unsigned long flags;
	bool damaged, new;

	lockdep_assert_irqs_disabled();
	mark.used = stack_watermark(task_stack_page(task), &damaged);
	raw_cpu_inc(histogram.tasks[watermark_bucket(mark.used)]);
	new = belongs_in(NEW_TASKS, &mark) && task_is_new(task);
	if (!damaged && !new && !belongs_in(ALL_TASKS, &mark))
		return false;

	work = cpu_claim(&flags);
	task_name_get(&mark.comm, task);
	if (damaged)
		atomic_inc(&nr_damaged);
	if (new)
		insert(exited[NEW_TASKS], &mark);
	if (insert(exited[ALL_TASKS], &mark) || damaged) {
		capture_watermark(work->capture, task, task_stack_page(task));
		deepest_keep_exited(work->capture);
	}
	cpu_release(flags);
	return damaged;
}

/* Copy the deepest to @marks, and return how many there are. */
unsigned int exits_list(enum task_set set, struct watermark marks[NR_EXITED])
{
	unsigned long flags;
	unsigned int count;

	cpu_claim(&flags);
	store_lock();
	for (count = 0; count < NR_EXITED && exited[set][count].used; count++)
		marks[count] = exited[set][count];
	store_unlock();
	cpu_release(flags);
	return count;
}

/* From now on, only tasks that start later are new. */
void exits_forget_new(void)
{
	unsigned long flags;

	wanted_restart();
	cpus_wait_for_claims();
	cpu_claim(&flags);
	store_lock();
	memset(exited[NEW_TASKS], 0, sizeof(exited[NEW_TASKS]));
	store_unlock();
	cpu_release(flags);
}

unsigned long exits_in_bucket(unsigned int bucket)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(histogram, cpu).tasks[bucket]);
	return sum;
}

/* How many tasks have died with a damaged end-of-stack marker since the last call. */
unsigned int exits_take_damaged(void)
{
	return atomic_xchg(&nr_damaged, 0);
}
