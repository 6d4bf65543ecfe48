// SPDX-License-Identifier: GPL-2.0
/*
 * Decide whether a trace keeps within its budget. Every depth that is known
 * counts, whether or not a hook saw it, unless --through may rule it out.
 */
#include "model/budget.h"
#include "model/oops.h"

long long budget_bytes(const struct budget *budget, long long stack_size)
{
	if (!budget->text)
		return UNKNOWN;
	if (!budget->relative)
		return budget->amount;
	if (stack_size <= 0)
		return UNKNOWN;
	return stack_size * budget->amount / WHOLE_STACK;
}

static long long excess(const struct charge *charge)
{
	if (charge->overflow)
		return LLONG_MAX;
	return charge->depth - (charge->limit == UNKNOWN ? MAX_NUMBER : charge->limit);
}

struct charge worse_charge(struct charge a, struct charge b)
{
	return !a.what || (b.what && excess(&b) > excess(&a)) ? b : a;
}

bool selected_code_counts(const struct trace *trace)
{
	return !trace->through || !compare_strings(trace->through, trace->paths_from);
}

struct charge record_charge(const struct trace *trace, const struct record *record)
{
	return (struct charge){
		.what = record_on_irq_stack(record) ? "the interrupt stack" :
			pool_printf("the stack of %s", record->comm ?: "a task"),
		.record = record,
		.depth = record_depth(record),
		.limit = budget_bytes(&trace->budget, record->stack_size),
	};
}

struct charge path_charge(const struct trace *trace, const struct record *path)
{
	return (struct charge){
		.what = pool_printf("the path beneath %s",
				    name_in_module(path->from, path->from_module)),
		.record = path,
		.depth = record_depth(path),
		.limit = selected_code_counts(trace) ?
			 budget_bytes(&trace->budget, path->stack_size) : UNKNOWN,
	};
}

struct charge oops_charge(const struct trace *trace, const struct record *record)
{
	return (struct charge){
		.what = "a stack in a call trace",
		.record = record,
		.depth = oops_accounts(record).least_depth,
		.limit = oops_is_ordinary(record) ? budget_bytes(&trace->budget, record->stack_size) :
			 UNKNOWN,
		.overflow = trace->budget.text && record->oops->overflow,
	};
}

static void add(struct charges *charges, const struct trace *trace, enum charge_kind kind,
		struct charge charge)
{
	charges->lacks_size |= trace->budget.text && charge.limit == UNKNOWN;
	charges->worst[kind] = worse_charge(charges->worst[kind], charge);
}

static void add_records(struct charges *charges, const struct trace *trace)
{
	for (size_t i = 0; i < trace->nr_records; i++)
		add(charges, trace, record_on_irq_stack(&trace->records[i]) ? CHARGE_IRQ : CHARGE_TASK,
		    record_charge(trace, &trace->records[i]));
}

static void add_selected_code(struct charges *charges, const struct trace *trace)
{
	for (size_t i = 0; i < trace->paths.count; i++)
		add(charges, trace, CHARGE_PATH, path_charge(trace, &trace->paths.at[i]));
	for (size_t i = 0; i < trace->steady_paths.count; i++)
		add(charges, trace, CHARGE_PATH, path_charge(trace, &trace->steady_paths.at[i]));

	for (size_t i = 0; i < trace->nr_frame_depths; i++) {
		const struct frame_depth *frame = &trace->frame_depths[i];

		add(charges, trace, CHARGE_FRAME, (struct charge){
			.what = pool_printf("the frame of %s on the %s stack",
					    name_in_module(frame->function, frame->module),
					    frame->stack),
			.depth = frame->depth,
			.limit = budget_bytes(&trace->budget, frame->stack_size),
		});
	}
}

static void add_watermarks(struct charges *charges, const struct trace *trace)
{
	for (size_t i = 0; i < trace->new_watermarks.count; i++) {
		const struct watermark *mark = &trace->new_watermarks.at[i];

		add(charges, trace, CHARGE_WATERMARK, (struct charge){
			.what = pool_printf("the watermark of %s (pid %lld)", mark->comm, mark->pid),
			.depth = mark->used,
			.limit = budget_bytes(&trace->budget, mark->stack_size),
		});
	}
}

struct charges budget_charges(const struct trace *trace)
{
	struct charges charges = {};

	add_records(&charges, trace);
	if (selected_code_counts(trace))
		add_selected_code(&charges, trace);
	/* A watermark does not say which functions the task went through. */
	if (!trace->through)
		add_watermarks(&charges, trace);
	for (size_t i = 0; i < trace->oopses.count; i++)
		charges.worst[CHARGE_OOPS] = worse_charge(charges.worst[CHARGE_OOPS],
							  oops_charge(trace, &trace->oopses.at[i]));
	return charges;
}

bool budget_exceeded(const struct trace *trace)
{
	struct charges charges = budget_charges(trace);

	for (size_t i = 0; i < NR_CHARGE_KINDS; i++)
		if (charge_is_over(&charges.worst[i]))
			return true;
	return false;
}

static const char *oops_obstacle(const struct trace *trace)
{
	bool has_depth = false;

	/* Beside a table, a call trace of unknown depth is just another message in the log. */
	if (!trace->oopses.count || trace->nr_records || trace->paths.count ||
	    has_overflow(&trace->oopses))
		return NULL;

	for (size_t i = 0; i < trace->oopses.count; i++) {
		const struct record *record = &trace->oopses.at[i];

		if (!oops_is_ordinary(record))
			continue;
		has_depth = record->oops->depth != UNKNOWN;
		if (!has_depth)
			break;
		if (budget_bytes(&trace->budget, record->stack_size) == UNKNOWN)
			return "This budget needs the stack's size, which the oops lacks. Give --stack-size.";
	}
	return has_depth ? NULL :
	       "The call trace does not say how deep its stack was. Repeat the work under \"stackhog run\" to measure it.";
}

struct strings budget_obstacles(const struct trace *trace)
{
	const char *obstacle = trace->budget.text ? oops_obstacle(trace) : NULL;
	struct strings list = {};

	for (size_t i = 0; trace->budget.text && i < trace->unread.count; i++)
		strings_add(&list, trace->unread.at[i]);
	if (obstacle)
		strings_add(&list, obstacle);
	return list;
}
