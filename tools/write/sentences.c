// SPDX-License-Identifier: GPL-2.0
/* Put findings into words. */
#include <string.h>

#include "model/recursion.h"
#include "util/numbers.h"
#include "write/sentences.h"

/*
 * A watermark is always somewhat past the traced maximum, by a leaf's frame
 * and the tracer's own. Only more than this is worth a word.
 */
#define WATERMARK_SLACK	1024

static const char *task_name(const struct record *record)
{
	const char *comm = record->comm && *record->comm ? record->comm : "A task";

	return record->pid == UNKNOWN ? comm : pool_printf("%s (pid %lld)", comm, record->pid);
}

const char *record_verdict(const struct record *record)
{
	long long depth = record_depth(record), left = record->headroom;
	const char *who = task_name(record), *stack = "stack", *verdict;

	if (record_on_irq_stack(record)) {
		who = compare_strings(record->context, "softirq") ? "An interrupt" : "A softirq";
		stack = "interrupt stack";
	}
	if (record->frames[0].row)
		who = pool_printf("%s used at least", who);
	else
		who = pool_printf("%s used", who);

	if (record->stack_size > 0) {
		verdict = pool_printf("%s %s of %s bytes of %s (%s)", who, commas(depth),
				      commas(record->stack_size), stack,
				      percent(depth, record->stack_size));
		if (left == UNKNOWN)
			left = record->stack_size - depth;
	} else {
		verdict = pool_printf("%s %s of %s", who, plural(depth, "byte"), stack);
	}

	if (left == UNKNOWN)
		return pool_printf("%s; the stack's size is unknown", verdict);
	if (left < 0)
		return pool_printf("%s, %s past its end", verdict, commas(-left));
	return pool_printf("%s, %s left", verdict, commas(left));
}

const char *record_circumstances(const struct record *record)
{
	const char *s = plural(record->nr_frames, "frame");

	if (record->sizes)
		s = pool_printf("%s, %s sizes", s, record->sizes);
	if (record->context)
		s = pool_printf("%s, %s context", s, record->context);
	if (record_on_irq_stack(record) && record->comm)
		s = pool_printf("%s, interrupting %s", s, task_name(record));
	if (record->cpu != UNKNOWN)
		s = pool_printf("%s, CPU %lld", s, record->cpu);
	if (record->time)
		s = pool_printf("%s, at %s s", s, record->time);
	return s;
}

const char *cycle_summary(const struct cycle *cycle)
{
	return pool_printf("%s, %s a turn, %s", plural(cycle->frames, "frame"),
			   plural(cycle->bytes, "byte"), plural(cycle->turns, "turn"));
}

static void add_watermark_note(struct strings *list, const struct trace *trace)
{
	const struct record *traced = trace_deepest(trace, false);
	const struct watermark *top = NULL;
	const char *beyond = "though no task stack was recorded";

	for (size_t i = 0; i < trace->nr_watermarks; i++)
		if (!top || trace->watermarks[i].used > top->used)
			top = &trace->watermarks[i];
	if (!top || (traced && top->used - record_depth(traced) <= WATERMARK_SLACK))
		return;

	if (traced)
		beyond = pool_printf("%s beyond the traced maximum",
				     commas(top->used - record_depth(traced)));
	strings_add(list, pool_printf("The watermark of %s (pid %lld%s) is at %s of %s bytes, %s. %s",
				      top->comm, top->pid, top->exited ? ", exited" : "",
				      commas(top->used), commas(top->stack_size), beyond,
				      "It went there in a leaf function, in code that was not traced, or before the last reset; see watermark_trace."));
}

struct strings trace_notes(const struct trace *trace)
{
	struct strings list = {};

	if (trace->through)
		strings_add(&list, pool_printf("Only stacks that pass through %s were recorded.",
					       trace->through));
	if (trace->filter)
		strings_add(&list, pool_printf("Depth was sampled only in: %s", trace->filter));
	add_watermark_note(&list, trace);
	for (size_t i = 0; i < trace->nr_missed; i++)
		strings_add(&list, pool_printf("The tracer could not record %s (%s).",
					       plural(trace->missed[i].count, "event"),
					       trace->missed[i].name));
	return list;
}
