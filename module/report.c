// SPDX-License-Identifier: GPL-2.0
/* The one printer of tables, for debugfs and the kernel log alike. */

#include <linux/math64.h>

#include "report.h"

#define LOCATION_COLUMN	24
#define STALE_COLUMN_AT	80

enum stale report_stale;

static const char *const stack_names[] = { "task", "irq" };
static const char *const context_names[] = { "task", "softirq", "hardirq" };

/* In the order of enum doubt. */
static const char *const doubt_texts[] = {
	"the walk lost its way, and the outer rows were searched for",
	"a return hook (kretprobe or function_graph) keeps a caller's address out of reach",
	"a module is stripped of its local symbols, so some of these names are wrong",
	"a frame's extent could not be told, so bytes may be charged to its neighbour",
	"there were too many different locations to keep all their names",
};

static void print_name(struct sink *sink, const struct table *table, u16 name)
{
	sink_escaped(sink, name ? table->names + name : "(unknown)");
}

static void print_location(struct sink *sink, const struct table *table, unsigned int i)
{
	print_name(sink, table, table->location[i]);
	sink_printf(sink, "\n");
}

static bool is_stale(const struct table *table, unsigned int i)
{
	return table->record->kind[i] == STALE && table->location[i];
}

/* Print the stale addresses from entry *@i on that lie deeper than @depth. */
static void print_stale(struct sink *sink, const struct table *table, enum stale stale,
			unsigned int *i, unsigned int depth)
{
	const struct record *record = table->record;

	for (; stale != STALE_OFF && *i < record->nr_entries; ++*i) {
		if (!is_stale(table, *i))
			continue;
		if (record->stack_trace_index[*i] <= depth)
			break;
		if (stale == STALE_INLINE)
			sink_printf(sink, "%*s? ", LOCATION_COLUMN, "");
		else
			sink_printf(sink, "%*s# ? ", STALE_COLUMN_AT, "");
		print_location(sink, table, *i);
	}
}

static void print_rows(struct sink *sink, const struct table *table)
{
	const struct record *record = table->record;
	enum stale stale = READ_ONCE(report_stale);
	unsigned int i, word = 0;
	long number = 0;

	for_each_row(i, record) {
		unsigned int next = next_row(record, i + 1);
		int depth = record->stack_trace_index[i];
		int above = next < record->nr_entries ? record->stack_trace_index[next] : 0;

		sink_printf(sink, "%3ld) %8d   %5d   ", number++, depth, depth - above);
		print_location(sink, table, i);
		print_stale(sink, table, stale, &word, above);
	}
}

static void print_task(struct sink *sink, const struct record *record)
{
	sink_printf(sink, "# comm: ");
	sink_escaped(sink, record->comm.text);
	sink_printf(sink, "\n");
	sink_printf(sink, "# pid: %d\n", record->pid);
}

static void print_room(struct sink *sink, const struct record *record)
{
	sink_printf(sink, "# stack-size: %u\n", record->stack_size);
	sink_printf(sink, "# headroom: %d\n", record->headroom);
}

static void print_warnings(struct sink *sink, const struct table *table)
{
	unsigned int i;

	if (table->record->damaged)
		sink_printf(sink, "# warning: the end-of-stack marker is damaged, so this stack has overflowed\n");
	for (i = 0; i < ARRAY_SIZE(doubt_texts); i++)
		if (table->doubts & BIT(i))
			sink_printf(sink, "# warning: %s\n", doubt_texts[i]);
}

static void print_trailer(struct sink *sink, const struct table *table)
{
	const struct record *record = table->record;
	unsigned int i, number = 0;
	u32 nanoseconds;
	u64 seconds = div_u64_rem(record->time, NSEC_PER_SEC, &nanoseconds);

	print_task(sink, record);
	sink_printf(sink, "# cpu: %u\n", record->cpu);
	sink_printf(sink, "# stack: %s\n", stack_names[record->stack]);
	sink_printf(sink, "# context: %s\n", context_names[record->context]);
	sink_printf(sink, "# time: %llu.%06lu\n", seconds, nanoseconds / NSEC_PER_USEC);
	print_room(sink, record);
	sink_printf(sink, "# sizes: %s\n", record->approximate ? "approximate" : "exact");

	for_each_row(i, record) {
		if (table->tail_call[i]) {
			sink_printf(sink, "# tail-call: ");
			print_name(sink, table, table->tail_call[i]);
			sink_printf(sink, " before row %u\n", number);
		}
		number++;
	}
	print_warnings(sink, table);
}

/* @table is NULL if nothing is recorded. */
void report_table(struct sink *sink, const struct table *table)
{
	sink_printf(sink, "        Depth    Size   Location    (%u entries)\n",
		    table ? table->nr_rows : 0);
	sink_printf(sink, "        -----    ----   --------\n");
	if (!table)
		return;
	print_rows(sink, table);
	print_trailer(sink, table);
}

void report_watermark(struct sink *sink, const struct table *table)
{
	const struct record *record = table->record;
	unsigned int i;

	for (i = 0; i < record->nr_entries; i++) {
		if (!is_stale(table, i))
			continue;
		sink_printf(sink, "%6u ? ", record->stack_trace_index[i]);
		print_location(sink, table, i);
	}
	print_task(sink, record);
	print_room(sink, record);
	print_warnings(sink, table);
}
