// SPDX-License-Identifier: GPL-2.0
/* Read the running module's results into a trace. */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "live/module_files.h"
#include "live/results.h"
#include "read/scan.h"
#include "read/tables.h"
#include "util/printable.h"

#define KEPT_WATERMARKS	16

static void add_counter(struct trace *trace, const char *line)
{
	const char *end = word_end(line);
	long long count;

	if (after_prefix(line, "missed_") && scan_number(scan_space(end), &count) && count) {
		struct counter *counter = append(trace->missed, trace->nr_missed);

		counter->name = printable_n(line, end - line);
		counter->count = count == UNKNOWN ? MAX_NUMBER : count;
	}
}

int tracer_read_history(struct trace *trace)
{
	char *marks = read_text(debug_file("watermarks"));
	char *stats = marks ? read_text(debug_file("stats")) : NULL;

	if (!stats)
		return -1;
	while (marks)
		parse_watermark(trace, strsep(&marks, "\n"));
	while (stats)
		add_counter(trace, strsep(&stats, "\n"));
	return 0;
}

static int deepest_first(const void *left, const void *right)
{
	const struct watermark *a = left, *b = right;

	return compare_numbers(b->used, a->used) ?: compare_numbers(a->pid, b->pid);
}

static void forget_history(struct trace *trace, struct trace *before)
{
	size_t kept = 0;

	sort(before->watermarks, before->nr_watermarks, sizeof(*before->watermarks), deepest_first);
	for (size_t i = 0; i < trace->nr_watermarks; i++)
		if (!before->nr_watermarks ||
		    !bsearch(&trace->watermarks[i], before->watermarks, before->nr_watermarks,
			     sizeof(*before->watermarks), deepest_first))
			trace->watermarks[kept++] = trace->watermarks[i];
	trace->nr_watermarks = kept;

	kept = 0;
	for (size_t i = 0; i < trace->nr_missed; i++) {
		struct counter counter = trace->missed[i];

		for (size_t j = 0; j < before->nr_missed; j++)
			if (!strcmp(counter.name, before->missed[j].name) &&
			    counter.count >= before->missed[j].count)
				counter.count -= before->missed[j].count;
		if (counter.count)
			trace->missed[kept++] = counter;
	}
	trace->nr_missed = kept;
}

static int read_records(struct trace *trace, const char *name)
{
	char *text = read_text(debug_file(name));

	return text && parse_tables(trace, text, strlen(text), debug_file(name)) >= 0 ? 0 : -1;
}

/* The deepest hog is the record that stack_trace has given us already. */
static int read_hogs(struct trace *trace)
{
	const struct record *top = trace_deepest(trace, false);
	long long depth = top ? record_depth(top) : UNKNOWN;
	const char *comm = top ? top->comm : NULL;
	struct trace hogs = {};

	if (read_records(&hogs, "hogs"))
		return -1;

	for (size_t i = 0; i < hogs.nr_records; i++) {
		struct record *hog = &hogs.records[i];

		/* A task that went deeper after stack_trace was read is reported in full. */
		hog->hog = record_depth(hog) <= depth;
		if (record_depth(hog) != depth || compare_strings(hog->comm, comm))
			*trace_add_record(trace) = *hog;
	}
	return 0;
}

int tracer_read(struct trace *trace, struct trace *before)
{
	const char *through, *filter;
	struct utsname running;

	if (read_records(trace, "stack_trace") || read_records(trace, "irq_stack_trace") ||
	    read_hogs(trace) || tracer_read_history(trace))
		return -1;

	through = tracer_get("through");
	filter = tracer_get("stack_trace_filter");
	if (!through || !filter)
		return -1;
	trace->through = *through ? printable(through) : NULL;
	trace->filter = *filter ? printable(filter) : NULL;
	if (!uname(&running))
		trace->kernel = printable(running.release);

	if (before)
		forget_history(trace, before);
	sort(trace->watermarks, trace->nr_watermarks, sizeof(*trace->watermarks), deepest_first);
	if (trace->nr_watermarks > KEPT_WATERMARKS)
		trace->nr_watermarks = KEPT_WATERMARKS;
	return 0;
}
