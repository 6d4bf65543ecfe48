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

struct histogram {
	unsigned long tasks[NR_BUCKETS];
};

static DEFINE_PER_CPU(struct histogram, histogram);
static atomic_t nr_damaged;

/* Deepest first, under the store lock. */
static struct watermark exited[NR_EXITED];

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
	bool damaged;

	lockdep_assert_irqs_disabled();
	mark.used = stack_watermark(task_stack_page(task), &damaged);
	raw_cpu_inc(histogram.tasks[watermark_bucket(mark.used)]);
	if (!damaged && mark.used <= READ_ONCE(exited[NR_EXITED - 1].used))
		return false;

	work = cpu_claim(&flags);
	task_name_get(&mark.comm, task);
	if (damaged)
		atomic_inc(&nr_damaged);
	if (insert(exited, &mark) || damaged) {
		capture_watermark(work->capture, task, task_stack_page(task));
		deepest_keep_exited(work->capture);
	}
	cpu_release(flags);
	return damaged;
}

/* Copy the deepest to @marks, and return how many there are. */
unsigned int exits_list(struct watermark marks[NR_EXITED])
{
	unsigned long flags;
	unsigned int count;

	cpu_claim(&flags);
	store_lock();
	for (count = 0; count < NR_EXITED && exited[count].used; count++)
		marks[count] = exited[count];
	store_unlock();
	cpu_release(flags);
	return count;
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
