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
int snapshot_text(struct snapshot *snapshot, size_t likely_bytes,
		  void (*show)(struct output *out, const void *arg), const void *arg)
{
	struct output out;

	snapshot->print = print_text;
	do {
		kvfree(snapshot->data);
		snapshot->data = kvzalloc(likely_bytes, GFP_KERNEL);
		if (!snapshot->data)
			return -ENOMEM;
		output_to_buffer(&out, snapshot->data, likely_bytes);
		stackhog_lock();
		show(&out, arg);
		stackhog_unlock();
		likely_bytes *= 2;
	} while (seq_buf_has_overflowed(&out.buf));
	return 0;
}

static void print_tables(struct output *out, const struct snapshot *snapshot)
{
	unsigned int i;

	if (!snapshot->nr_tables)
		print_table(out, NULL);
	for (i = 0; i < snapshot->nr_tables && !seq_buf_has_overflowed(&out->buf); i++) {
		if (i)
			output_end_line(out);
		print_table(out, snapshot->tables[i].table);
		output_text(out, "%s", snapshot->tables[i].trailer ?: "");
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
		snapshot->tables[snapshot->nr_tables++] = (struct shown){ table_get(table) };
}

/* The same, with what @show prints now as the end of its trailer. */
int snapshot_add_with_trailer(struct snapshot *snapshot, struct table *table,
			      void (*show)(struct output *out, const struct table *table,
					   const void *arg), const void *arg)
{
	static char lines[4 * LOG_LINE_BYTES];
	struct output out;
	char *trailer;

	assert_locked();
	if (!table)
		return 0;
	output_to_buffer(&out, lines, sizeof(lines));
	show(&out, table, arg);
	trailer = kmemdup_nul(lines, seq_buf_used(&out.buf), GFP_KERNEL);
	if (!trailer)
		return -ENOMEM;
	snapshot->tables[snapshot->nr_tables++] = (struct shown){ table_get(table), trailer };
	return 0;
}

void snapshot_free(struct snapshot *snapshot)
{
	might_sleep();
	while (snapshot->nr_tables) {
		table_put(snapshot->tables[--snapshot->nr_tables].table);
		kfree(snapshot->tables[snapshot->nr_tables].trailer);
	}
	kvfree(snapshot->tables);
	kvfree(snapshot->data);
}
