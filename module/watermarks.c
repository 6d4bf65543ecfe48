// SPDX-License-Identifier: GPL-2.0
/* Watermarks: of the live tasks when asked, and of each task as it dies. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "control.h"
#include "hook.h"
#include "records.h"
#include "report.h"
#include "usage.h"
#include "watermarks.h"

#define NR_EXITED	16
#define NR_BUCKETS	(THREAD_SIZE / SZ_1K)

struct histogram {
	unsigned long tasks[NR_BUCKETS];
};

static DEFINE_PER_CPU(struct histogram, exits);

/* Deepest first. The lock nests inside the run queue's. */
static struct usage exited[NR_EXITED];
static DEFINE_RAW_SPINLOCK(exited_lock);

static unsigned int bucket(unsigned int used)
{
	return used ? (used - 1) / SZ_1K : 0;
}

/* Make @record of the words in the used part of @task's stack, which is found at @copy. */
static void capture_watermark(struct record *record, struct task_struct *task, void *copy)
{
	struct stack stack;
	unsigned long sp;
	bool damaged;

	task_stack_at(&stack, copy);
	sp = max(stack.end, stack.top - usage_of_copy(copy, &damaged));
	capture_begin(record, task, &stack, sp);
	record->damaged = damaged;
	capture_words(record, sp, &stack);
}

/* Return whether @usage is the deepest so far. */
static bool list_exited(const struct usage *usage)
{
	unsigned int i = NR_EXITED;

	raw_spin_lock(&exited_lock);
	for (; i && exited[i - 1].used < usage->used; i--)
		if (i < NR_EXITED)
			exited[i] = exited[i - 1];
	if (i < NR_EXITED)
		exited[i] = *usage;
	raw_spin_unlock(&exited_lock);
	return !i;
}

/* sched_process_exit would be too early: closing files can be the deepest part. */
void watermarks_task_died(struct task_struct *task)
{
	struct stackhog_cpu *cpu = raw_cpu_ptr(&stackhog_cpu);
	struct usage usage = { .pid = task_pid_nr(task) };
	bool damaged;

	usage.used = usage_of_copy(task_stack_page(task), &damaged);
	raw_cpu_inc(exits.tasks[bucket(usage.used)]);
	if (usage.used <= READ_ONCE(exited[NR_EXITED - 1].used))
		return;

	/* The scratch record is ours while the hook is kept out. */
	WRITE_ONCE(cpu->busy, true);
	barrier();
	task_name_get(&usage.comm, task);
	if (list_exited(&usage)) {
		capture_watermark(cpu->scratch, task, task_stack_page(task));
		records_commit_exited(&cpu->scratch);
	}
	barrier();
	WRITE_ONCE(cpu->busy, false);
}

static void print_usage(struct sink *sink, const struct usage *usage)
{
	sink_printf(sink, "%6u %6lu %7d ", usage->used, (unsigned long)THREAD_SIZE,
		    usage->task ? usage->pid : -usage->pid);
	sink_escaped(sink, usage->comm.text);
	sink_printf(sink, "\n");
}

void watermarks_list(struct sink *sink)
{
	struct usage *dead = kmalloc(sizeof(exited), GFP_KERNEL);
	struct census census;
	unsigned int i;

	sink->error = dead ? census_take(&census) : -ENOMEM;
	if (sink->error) {
		kfree(dead);
		return;
	}
	raw_spin_lock_irq(&exited_lock);
	memcpy(dead, exited, sizeof(exited));
	raw_spin_unlock_irq(&exited_lock);

	sink_printf(sink, "# used   size     pid comm\n");
	for (i = 0; i < census.count; i++) {
		print_usage(sink, &census.tasks[i]);
		cond_resched();
	}
	for (i = 0; i < NR_EXITED && dead[i].used; i++)
		print_usage(sink, &dead[i]);
	census_free(&census);
	kfree(dead);
}

void watermarks_trace(struct sink *sink)
{
	struct {
		struct table table;
		struct record record;
		unsigned long copy[THREAD_SIZE / sizeof(long)];
	} *live = kvzalloc(sizeof(*live), GFP_KERNEL);
	struct census census;
	struct table *table;
	unsigned int i;

	sink->error = live ? census_take(&census) : -ENOMEM;
	if (sink->error) {
		kvfree(live);
		return;
	}

	/* If the deepest task has just died, its trace is with the records. */
	control_lock();
	for (i = 0; i < census.count && !live->record.depth; i++)
		if (usage_copy_stack(census.tasks[i].task, live->copy))
			capture_watermark(&live->record, census.tasks[i].task, live->copy);
	records_settle();
	table = records_table(EXITED_SLOT);
	if (!table || table->record->depth <= live->record.depth) {
		table = &live->table;
		table->record = &live->record;
		resolve(table);
	}
	report_watermark(sink, table);
	control_unlock();

	census_free(&census);
	kvfree(live);
}

void watermarks_histogram(struct sink *sink)
{
	struct census census;
	unsigned int i, left;

	sink->error = census_take(&census);
	if (sink->error)
		return;

	sink_printf(sink, "# bytes     live     exited\n");
	for (i = 0, left = census.count; i < NR_BUCKETS; i++) {
		unsigned long live = 0, dead = 0;
		int cpu;

		for (; left && bucket(census.tasks[left - 1].used) == i; left--)
			live++;
		for_each_possible_cpu(cpu)
			dead += READ_ONCE(per_cpu(exits, cpu).tasks[i]);
		sink_printf(sink, "%7u %8lu %10lu\n", (i + 1) * SZ_1K, live, dead);
	}
	census_free(&census);
}
