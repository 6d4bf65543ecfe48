// SPDX-License-Identifier: GPL-2.0
/*
 * The two common kinds of snapshot: a short text, and a list of tables.
 *
 * Context: process.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "report/printer.h"
#include "report/snapshot.h"
#include "resolve/tables.h"

static void print_text(struct output *out, const struct snapshot *snapshot)
{
	output_text(out, "%s", (const char *)snapshot->data);
}

/* Keep what @show prints now, under the mutex. */
int snapshot_text(struct snapshot *snapshot, size_t most_bytes,
		  void (*show)(struct output *out, const void *arg), const void *arg)
{
	struct output out;

	snapshot->data = kvzalloc(most_bytes, GFP_KERNEL);
	if (!snapshot->data)
		return -ENOMEM;
	snapshot->print = print_text;
	output_to_buffer(&out, snapshot->data, most_bytes);
	stackhog_lock();
	show(&out, arg);
	stackhog_unlock();
	return seq_buf_has_overflowed(&out.buf) ? -EFBIG : 0;
}

static void print_tables(struct output *out, const struct snapshot *snapshot)
{
	unsigned int i;

	print_table(out, snapshot->nr_tables ? snapshot->tables[0] : NULL);
	for (i = 1; i < snapshot->nr_tables && !seq_buf_has_overflowed(&out->buf); i++) {
		output_end_line(out);
		print_table(out, snapshot->tables[i]);
		cond_resched();
	}
}

int snapshot_tables(struct snapshot *snapshot, unsigned int most_tables)
{
	snapshot->tables = kvmalloc_array(most_tables, sizeof(*snapshot->tables), GFP_KERNEL);
	snapshot->print = print_tables;
	return snapshot->tables ? 0 : -ENOMEM;
}

/* @table may be NULL. */
void snapshot_add_table(struct snapshot *snapshot, struct table *table)
{
	if (table)
		snapshot->tables[snapshot->nr_tables++] = table_get(table);
}

void snapshot_free(struct snapshot *snapshot)
{
	might_sleep();
	while (snapshot->nr_tables)
		table_put(snapshot->tables[--snapshot->nr_tables]);
	kvfree(snapshot->tables);
	kvfree(snapshot->data);
}
