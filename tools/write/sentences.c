// SPDX-License-Identifier: GPL-2.0
/* Put findings into words. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/luck.h"
#include "util/numbers.h"
#include "util/printable.h"
#include "write/sentences.h"

#define MOST_NAMES	6

const char *task_name(const struct record *record)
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
	const char *s = pool_printf("%s%s%s a turn, %s", plural(cycle->frames, "frame"),
				    cycle->bytes == UNKNOWN ? "" : ", ",
				    cycle->bytes == UNKNOWN ? "" : plural(cycle->bytes, "byte"),
				    plural(cycle->turns, "turn"));

	return cycle->inferred ? pool_printf("%s, with %s inferred", s, plural(cycle->inferred, "row")) :
	       s;
}

const char *charge_verdict(const struct charge *charge)
{
	return pool_printf("%c%s is %s deep", toupper((unsigned char)*charge->what),
			   charge->what + 1, plural(charge->depth, "byte"));
}

const char *limit_summary(const struct budget *budget, const struct charge *charge)
{
	const char *amount;

	if (charge->overflow)
		return pool_printf("of %s, as any overflow is", budget->text);

	amount = plural(charge->limit, "byte");
	if (budget->relative)
		amount = pool_printf("%s (%s)", budget->text, amount);
	if (charge_is_over(charge))
		return pool_printf("of %s by %s", amount,
				   plural(charge->depth - charge->limit, "byte"));
	return pool_printf("of %s, with %s to spare", amount, commas(charge->limit - charge->depth));
}

const char *path_verdict(const struct record *path)
{
	return pool_printf("%s used %s with what it calls, down to a depth of %s",
			   name_in_module(path->from, path->from_module),
			   plural(path->from_bytes, "byte"), commas(record_depth(path)));
}

const char *estimate_verdict(const struct estimate *estimate)
{
	const struct record *record = &estimate->record;
	const char *amount = plural(record_depth(record), "byte");

	if (record->stack_size > 0)
		amount = pool_printf("%s of %s bytes (%s)", commas(record_depth(record)),
				     commas(record->stack_size),
				     percent(record_depth(record), record->stack_size));
	return pool_printf("Estimate: %s could reach %s", task_name(record), amount);
}

const char *estimate_halves(const struct estimate *estimate)
{
	return pool_printf("%s down to %s (class %s), and %s seen beneath it",
			   plural(estimate->upper, "byte"), estimate->record.join,
			   estimate->record.class, commas(estimate->lower));
}

const char *estimate_extras(const struct trace *trace, const struct estimate *estimate)
{
	long long depth = record_depth(&estimate->record), frame = trace->exception_frame;

	if (frame <= 0)
		return pool_printf("A WARN() at the deepest point would add about %s bytes, making %s. An interrupt's frame would add its saved registers.",
				   commas(WARN_BYTES), commas(depth + WARN_BYTES));
	return pool_printf("At the deepest point an interrupt's frame would add %s, making %s. A WARN() there would add about %s, making %s.",
			   plural(frame, "byte"), commas(depth + frame), commas(WARN_BYTES),
			   commas(depth + WARN_BYTES));
}

static const char *listed(struct strings names)
{
	size_t count = names.count;

	if (count <= MOST_NAMES)
		return strings_join(names, ", ");
	names.count = MOST_NAMES;
	return pool_printf("%s and %s more", strings_join(names, ", "), commas(count - MOST_NAMES));
}

static const char *regression_cause(const struct regression *regression, const char *growth)
{
	const char *function = key_name(regression->function);

	if (regression->kind == REGRESSION_FRAME)
		return pool_printf("The frame of %s grew by %s", function, growth);
	if (regression->kind == REGRESSION_REACH)
		return pool_printf("The chain of calls down to %s grew by %s", function, growth);
	if (regression->kind == REGRESSION_CALL)
		return pool_printf("%s makes a new call to %s, and the path grew by %s", function,
				   key_name(regression->callee), growth);
	if (regression->callee.name)
		return pool_printf("The path through the call from %s to %s grew by %s", function,
				   key_name(regression->callee), growth);
	return pool_printf("The path through %s grew by %s", function, growth);
}

const char *regression_summary(const struct regression *regression)
{
	const char *s = regression_cause(regression,
					 pool_printf("%s (%s -> %s)",
						     plural(regression_growth(regression), "byte"),
						     commas(regression->old_bytes),
						     commas(regression->new_bytes)));

	if (regression->from.name)
		s = pool_printf("%s, from the way in %s", s, key_name(regression->from));
	if (regression->new_functions.count)
		s = pool_printf("%s. New functions: %s", s, listed(regression->new_functions));
	if (regression->also_from.count)
		s = pool_printf("%s. It is also beneath %s", s, listed(regression->also_from));
	return pool_printf("%s.", s);
}

const char *pair_summary(const struct pair *pair)
{
	return pool_printf("The %s stack %s (%s -> %s)",
			   record_on_irq_stack(pair->new) ? "interrupt" : "task",
			   !pair->growth ? "is unchanged" :
			   pool_printf("%s by %s", pair->growth > 0 ? "grew" : "shrank",
				       plural(llabs(pair->growth), "byte")),
			   commas(record_depth(pair->old)), commas(record_depth(pair->new)));
}

const char *way_remark(const struct way_change *change)
{
	const struct way *further;
	const struct frame *luck;

	if (!change->old || !change->new)
		return pool_printf("ran only in the %s run", change->old ? "old" : "new");
	if (change->wrapper)
		return pool_printf("compared with %s, which it now calls", key_name(change->old->key));
	if (!differs_by_luck(change))
		return NULL;

	further = change->old->path->from_bytes > change->new->path->from_bytes ? change->old :
		  change->new;
	luck = cut_path(further->path).luck;
	return luck ? pool_printf("differs by luck, beneath %s", source_name(luck)) :
		      "differs by luck";
}

const char *selection_name(const struct trace *trace)
{
	if (!trace_is_scoped(trace))
		return "system calls";
	return strcmp(trace->paths_from, PASTED_PATHS) ? shorten(trace->paths_from, 60) :
	       "the selected code";
}
