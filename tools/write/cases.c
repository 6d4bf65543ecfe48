// SPDX-License-Identifier: GPL-2.0
/* Turn a trace or a comparison into test cases, with one for each way in. */
#include "util/numbers.h"
#include "write/cases.h"
#include "write/notes.h"
#include "write/oops_words.h"
#include "write/sentences.h"

#define MOST_ROWS	200

static const char *const charge_names[NR_CHARGE_KINDS] = {
	[CHARGE_TASK] = "task stack",
	[CHARGE_IRQ] = "interrupt stack",
	[CHARGE_FRAME] = "selected frames",
	[CHARGE_WATERMARK] = "watermarks",
};

struct test_case *add_case(struct suite *suite, const char *name, enum outcome outcome,
			   const char *summary)
{
	struct test_case *test = append(suite->at, suite->count);

	test->name = name;
	test->outcome = outcome;
	strings_add(&test->lines, summary);
	return test;
}

static void add_rows(struct test_case *test, const struct record *record)
{
	for (size_t i = 0; i < record->nr_frames && i < MOST_ROWS; i++)
		strings_add(&test->lines,
			    pool_printf("%4lld) %8lld %7lld   %s", record->frames[i].row,
					record->frames[i].depth, record->frames[i].size,
					symbol_name(&record->frames[i])));
	if (record->nr_frames > MOST_ROWS)
		strings_add(&test->lines, pool_printf("and %s more",
						      plural(record->nr_frames - MOST_ROWS, "row")));
}

/* This case is always there, so that a blind run can never look like an empty success. */
static void add_tracer_case(struct suite *suite, struct strings blind, struct strings notes)
{
	struct test_case *test = add_case(suite, "tracer", blind.count ? CASE_ERROR : CASE_PASSED,
					  blind.count ? blind.at[0] :
					  "Nothing is known to have blinded the tracer.");

	for (size_t i = 1; i < blind.count; i++)
		strings_add(&test->lines, blind.at[i]);
	for (size_t i = 0; i < notes.count; i++)
		strings_add(&test->lines, notes.at[i]);
}

static void add_charge(struct suite *suite, const char *name, const struct budget *budget,
		       const struct charge *charge)
{
	bool over = charge_is_over(charge);
	const char *summary;
	struct test_case *test;

	if (!charge->what)
		return;
	summary = charge_verdict(charge);
	if (charge->limit != UNKNOWN)
		summary = pool_printf("%s, %s the budget %s", summary, over ? "over" : "within",
				      limit_summary(budget, charge));
	test = add_case(suite, name, over ? CASE_FAILED : CASE_PASSED, summary);
	if (over && charge->record)
		add_rows(test, charge->record);
}

static void add_oops(struct suite *suite, const struct trace *trace, const struct record *record)
{
	struct charge charge = oops_charge(trace, record);
	struct strings notes = oops_notes(record), rows = oops_outline(record, MOST_ROWS);
	bool over = charge_is_over(&charge);
	const char *summary = oops_verdict(record);
	struct test_case *test;

	if (over)
		summary = pool_printf("%s, over the budget %s", summary,
				      limit_summary(&trace->budget, &charge));
	test = add_case(suite, pool_printf("oops %lld, %s stack", record->oops->number,
					   record->stack ?: STACK_TASK),
			over ? CASE_FAILED : record->oops->depth == UNKNOWN || record->oops->overflow ?
			CASE_SKIPPED : CASE_PASSED, summary);
	for (size_t i = 0; i < notes.count; i++)
		strings_add(&test->lines, notes.at[i]);
	for (size_t i = 0; i < rows.count; i++)
		strings_add(&test->lines, rows.at[i]);
}

static void charge_ways(struct charge *charges, const struct ways *ways, const struct trace *trace,
			const struct records *paths)
{
	for (size_t i = 0; i < paths->count; i++) {
		const struct record *path = &paths->at[i];
		size_t way = find_way(ways, key_of(path->from, path->from_module)) - ways->at;

		charges[way] = worse_charge(charges[way], path_charge(trace, path));
	}
}

struct suite trace_suite(const struct trace *trace)
{
	struct charge estimate = estimate_charge(trace);
	struct charges charges = budget_charges(trace);
	struct suite suite = { .name = "stackhog" };
	struct ways ways = ways_of(trace);
	struct charge *of_ways = pool_alloc(ways.count * sizeof(*of_ways));

	add_tracer_case(&suite, trace_blindness(trace), trace_notes(trace));
	if (trace->failure || trace->command.count)
		add_case(&suite, "command", trace->failure ? CASE_ERROR : CASE_PASSED,
			 pool_printf("The command %s.", trace->failure ?: "succeeded"));
	for (size_t i = 0; i < NR_CHARGE_KINDS; i++)
		if (charge_names[i])
			add_charge(&suite, charge_names[i], &trace->budget, &charges.worst[i]);
	add_charge(&suite, "estimate", &trace->estimate_budget, &estimate);
	for (size_t i = 0; i < trace->oopses.count; i++)
		add_oops(&suite, trace, &trace->oopses.at[i]);

	charge_ways(of_ways, &ways, trace, &trace->paths);
	charge_ways(of_ways, &ways, trace, &trace->steady_paths);
	for (size_t i = 0; i < ways.count; i++)
		add_charge(&suite, key_name(ways.at[i].key), &trace->budget, &of_ways[i]);
	return suite;
}

static void add_way_change(struct suite *suite, const struct way_change *change,
			   enum outcome regressed)
{
	const char *name = key_name(change->key), *remark = way_remark(change);
	const struct regressions *list = &change->regressions;
	struct test_case *test;

	if (list->count) {
		test = add_case(suite, name, regressed, regression_summary(list->at));
		for (size_t i = 1; i < list->count; i++)
			strings_add(&test->lines, regression_summary(&list->at[i]));
		add_rows(test, telling_path(change->new));
	} else if (!change->old || !change->new) {
		add_case(suite, name, CASE_SKIPPED, remark);
	} else {
		add_case(suite, name, CASE_PASSED,
			 pool_printf("%s -> %s bytes%s%s", commas(change->old->path->from_bytes),
				     commas(change->new->path->from_bytes), remark ? ", " : "",
				     remark ?: ""));
	}
}

struct suite comparison_suite(const struct comparison *comparison)
{
	enum outcome regressed = comparison->tolerance == UNKNOWN ? CASE_PASSED : CASE_FAILED;
	struct suite suite = { .name = "stackhog.diff" };

	add_tracer_case(&suite, comparison->blind, comparison->notes);
	for (size_t i = 0; i < comparison->nr_pairs; i++) {
		const struct pair *pair = &comparison->pairs[i];
		struct test_case *test;

		if (!pair->gated)
			continue;
		test = add_case(&suite,
				charge_names[record_on_irq_stack(pair->new) ? CHARGE_IRQ : CHARGE_TASK],
				pair->over ? CASE_FAILED : CASE_PASSED, pair_summary(pair));
		if (pair->over)
			add_rows(test, pair->new);
	}
	for (size_t i = 0; i < comparison->nr_ways; i++)
		add_way_change(&suite, &comparison->ways[i], regressed);

	for (size_t i = 0; i < comparison->regressions.count; i++) {
		const struct regression *regression = &comparison->regressions.at[i];

		if (!regression->from.name)
			add_case(&suite, pool_printf("frame of %s", key_name(regression->function)),
				 regressed, regression_summary(regression));
	}
	return suite;
}
