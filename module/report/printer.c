// SPDX-License-Identifier: GPL-2.0
/*
 * The one printer of tables, for debugfs and the kernel log alike.
 *
 * Context: any, a crash included.
 */

#include <linux/math64.h>

#include "report/printer.h"

#define LOCATION_COLUMN	24
#define STALE_COLUMN_AT	80

const char *const stack_names[NR_STACK_KINDS] = { "task", "irq" };
static const char *const context_names[] = { "task", "softirq", "hardirq" };

/* In the order of enum doubt. */
static const char *const doubt_texts[] = {
	"the walk lost its way, and the outer rows were searched for",
	"a return hook (kretprobe or function_graph) keeps a caller's address out of reach",
	"a module is stripped of its local symbols, so some of these names are wrong",
	"a frame's extent could not be told, so bytes may be charged to its neighbour",
	"there were too many different locations to keep all their names",
	"memory ran out as a module was unloaded, so modules' functions are not named",
};

static void print_location(struct output *out, const struct table *table, const struct row *row)
{
	output_escaped(out, row->location ? table->names + row->location : "(unknown)");
	output_end_line(out);
}

static void print_rows(struct output *out, const struct table *table)
{
	const struct row *stale = table->rows + table->nr_rows, *end = stale + table->nr_stale;
	unsigned int i;

	for (i = 0; i < table->nr_rows; i++) {
		const struct row *row = &table->rows[i];
		int above = i + 1 < table->nr_rows ? row[1].depth : 0;

		output_text(out, "%3u) %8d   %5d   ", i, row->depth, row->depth - above);
		print_location(out, table, row);

		for (; out->stale != STALE_OFF && stale < end && stale->depth > above; stale++) {
			if (!stale->location)
				continue;
			if (out->stale == STALE_INLINE)
				output_text(out, "%*s? ", LOCATION_COLUMN, "");
			else
				output_text(out, "%*s# ? ", STALE_COLUMN_AT, "");
			print_location(out, table, stale);
		}
	}
}

/* Print one line of a trailer. */
void print_name(struct output *out, const char *key, const char *name)
{
	output_text(out, "# %s: ", key);
	output_escaped(out, name);
	output_end_line(out);
}

static void print_task(struct output *out, const struct origin *origin)
{
	print_name(out, "comm", origin->comm.text);
	output_line(out, "# pid: %d", origin->pid);
}

static void print_room(struct output *out, const struct origin *origin)
{
	output_line(out, "# stack-size: %u", origin->stack_size);
	output_line(out, "# headroom: %d", origin->headroom);
}

static void print_warnings(struct output *out, const struct table *table)
{
	unsigned int i;

	if (table->origin.damaged)
		output_line(out, "# warning: the end-of-stack marker is damaged, so this stack has overflowed");
	for (i = 0; i < ARRAY_SIZE(doubt_texts); i++)
		if (table->doubts & BIT(i))
			output_line(out, "# warning: %s", doubt_texts[i]);
}

static void print_trailer(struct output *out, const struct table *table)
{
	const struct origin *origin = &table->origin;
	u32 nanoseconds;
	u64 seconds = div_u64_rem(origin->time, NSEC_PER_SEC, &nanoseconds);
	unsigned int i;

	print_task(out, origin);
	output_line(out, "# cpu: %u", origin->cpu);
	output_line(out, "# stack: %s", stack_names[origin->stack]);
	output_line(out, "# context: %s", context_names[origin->context]);
	output_line(out, "# time: %llu.%06lu", seconds, nanoseconds / NSEC_PER_USEC);
	print_room(out, origin);
	output_line(out, "# sizes: %s", table->approximate ? "approximate" : "exact");

	for (i = 0; i < table->nr_rows; i++) {
		if (!table->rows[i].tail_call)
			continue;
		output_text(out, "# tail-call: ");
		output_escaped(out, table->names + table->rows[i].tail_call);
		output_line(out, " before row %u", i);
	}
	print_warnings(out, table);
}

/* @table is NULL if nothing is recorded. */
void print_table(struct output *out, const struct table *table)
{
	output_line(out, "        Depth    Size   Location    (%u entries)",
		    table ? table->nr_rows : 0);
	output_line(out, "        -----    ----   --------");
	if (!table)
		return;
	print_rows(out, table);
	print_trailer(out, table);
}

void print_watermark_trace(struct output *out, const struct table *table)
{
	const struct row *stale = table->rows + table->nr_rows, *end = stale + table->nr_stale;

	for (; stale < end; stale++) {
		if (!stale->location)
			continue;
		output_text(out, "%6u ? ", stale->depth);
		print_location(out, table, stale);
	}
	print_task(out, &table->origin);
	print_room(out, &table->origin);
	print_warnings(out, table);
}
