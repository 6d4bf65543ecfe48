// SPDX-License-Identifier: GPL-2.0
/*
 * The contents of watermarks, new_watermarks, watermark_trace and histogram.
 *
 * Context: process, without the mutex.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "capture/deepest.h"
#include "capture/read_stack.h"
#include "report/census.h"
#include "report/printer.h"
#include "report/watermarks.h"
#include "resolve/tables.h"

static void print_watermarks(struct output *out, const struct snapshot *snapshot)
{
	const struct watermark *mark = snapshot->data, *end = mark + snapshot->count;

	output_line(out, "# used   size     pid comm");
	for (; mark < end && !seq_buf_has_overflowed(&out->buf); mark++) {
		output_text(out, "%6u %6lu %7d ", mark->used, (unsigned long)THREAD_SIZE,
			    mark->exited ? -mark->pid : mark->pid);
		output_escaped(out, mark->comm.text);
		output_end_line(out);
		cond_resched();
	}
}

static int snapshot_set(struct snapshot *snapshot, enum task_set set)
{
	struct watermark *marks;
	struct census census;
	int err = census_take(&census);
	unsigned int i, count = 0;

	if (err)
		return err;
	marks = kvmalloc_array(census.count + NR_EXITED, sizeof(*marks), GFP_KERNEL);
	if (marks) {
		for (i = 0; i < census.count; i++)
			if (set == ALL_TASKS || (census.tasks[i].new && count < NR_EXITED))
				marks[count++] = census.tasks[i].mark;
		snapshot->count = count + exits_list(set, marks + count);
		snapshot->data = marks;
		snapshot->print = print_watermarks;
	}
	census_free(&census);
	return marks ? 0 : -ENOMEM;
}

int snapshot_watermarks(struct snapshot *snapshot)
{
	return snapshot_set(snapshot, ALL_TASKS);
}

int snapshot_new_watermarks(struct snapshot *snapshot)
{
	return snapshot_set(snapshot, NEW_TASKS);
}

static void print_trace(struct output *out, const struct snapshot *snapshot)
{
	print_watermark_trace(out, snapshot->tables[0].table);
}

struct live_stack {
	struct capture capture;
	unsigned long copy[THREAD_SIZE / sizeof(long)];
};

/* Add the table of the deepest task, be it one of @census or one that has died. */
static int add_deepest(struct snapshot *snapshot, const struct census *census,
		       struct live_stack *live)
{
	struct table *table;
	unsigned int i;
	int err;

	assert_locked();
	for (i = 0; i < census->count && !live->capture.origin.depth; i++)
		if (copy_task_stack(census->tasks[i].task, live->copy))
			capture_watermark(&live->capture, census->tasks[i].task, live->copy);

	err = tables_update(deepest);
	table = slot_table(&deepest->slots[EXITED_SLOT]);
	if (table && table->origin.depth > live->capture.origin.depth)
		table_get(table);
	else
		table = table_make(&live->capture, false);
	snapshot_add_table(snapshot, table);
	table_put(table);
	return table ? err : -ENOMEM;
}

int snapshot_watermark_trace(struct snapshot *snapshot)
{
	struct live_stack *live = kvzalloc(sizeof(*live), GFP_KERNEL);
	struct census census;
	int err = live ? snapshot_tables(snapshot, 1) ?: census_take(&census) : -ENOMEM;

	if (!err) {
		stackhog_lock();
		err = add_deepest(snapshot, &census, live);
		stackhog_unlock();
		census_free(&census);
		snapshot->print = print_trace;
	}
	kvfree(live);
	return err;
}

static void show_histogram(struct output *out, const void *arg)
{
	const struct census *census = arg;
	unsigned int i, left = census->count;

	output_line(out, "# bytes     live     exited");
	for (i = 0; i < NR_BUCKETS; i++) {
		unsigned long live = 0;

		for (; left && watermark_bucket(census->tasks[left - 1].mark.used) == i; left--)
			live++;
		output_line(out, "%7u %8lu %10lu", (i + 1) * SZ_1K, live, exits_in_bucket(i));
	}
}

int snapshot_histogram(struct snapshot *snapshot)
{
	struct census census;
	int err = census_take(&census);

	if (err)
		return err;
	err = snapshot_text(snapshot, 64 * (NR_BUCKETS + 1), show_histogram, &census);
	census_free(&census);
	return err;
}
