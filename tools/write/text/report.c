// SPDX-License-Identifier: GPL-2.0
/* The report for people: the verdicts first, then who is to blame, and then the tables. */
#include <string.h>

#include "model/groups.h"
#include "util/numbers.h"
#include "write/formats.h"
#include "write/notes.h"
#include "write/sentences.h"
#include "write/text/text.h"

struct hog {
	const struct record *record;
	const char *family;	/* "kworker" for "kworker/0:1" */
	struct group biggest;
	size_t others;
};

static int by_likeness(const struct hog *a, const struct hog *b)
{
	return strcmp(a->family, b->family) ?: strcmp(a->biggest.name, b->biggest.name);
}

static int deepest_first(const void *left, const void *right)
{
	const struct hog *a = left, *b = right;

	return compare_numbers(record_depth(b->record), record_depth(a->record)) ?:
	       compare_numbers(a->record - b->record, 0);
}

static int by_likeness_and_depth(const void *a, const void *b)
{
	return by_likeness(a, b) ?: deepest_first(a, b);
}

/* Threads of one kind whose biggest frame is the same get one line between them. */
static void print_hogs(FILE *out, const struct trace *trace)
{
	struct hog *hogs = NULL;
	size_t count = 0, kept = 0;

	for (size_t i = 0; i < trace->nr_records; i++) {
		const struct record *record = &trace->records[i];
		const char *comm = record->comm ?: "";

		if (record->hog)
			*append(hogs, count) = (struct hog){
				record, pool_strndup(comm, strcspn(comm, "/")),
				*groups_by_size(record, BY_SYMBOL).at, 0
			};
	}
	sort(hogs, count, sizeof(*hogs), by_likeness_and_depth);
	for (size_t i = 0; i < count; i++) {
		if (kept && !by_likeness(&hogs[kept - 1], &hogs[i]))
			hogs[kept - 1].others++;
		else
			hogs[kept++] = hogs[i];
	}
	sort(hogs, kept, sizeof(*hogs), deepest_first);

	if (kept)
		print_heading(out, "Other deep tasks, with their biggest frames (--all shows each in full)");
	for (const struct hog *hog = hogs; kept--; hog++)
		fprintf(out, "%9s %5s  %-16s %s, %s%s\n", commas(record_depth(hog->record)),
			percent(record_depth(hog->record), hog->record->stack_size),
			hog->record->comm ?: "", hog->biggest.name, commas(hog->biggest.bytes),
			hog->others ? pool_printf("  (and %zu more like it)", hog->others) : "");
}

/* Return how many records were given a verdict. */
static size_t print_record_verdicts(FILE *out, const struct trace *trace, bool all)
{
	size_t shown = 0;

	if (!trace->nr_records && !trace->paths.count && !trace->halves.count &&
	    !trace->oopses.count)
		fprintf(out, "%s\n", paint(BOLD, "No stack was recorded."));
	for (size_t i = 0; i < trace->nr_records; i++) {
		const struct record *record = &trace->records[i];
		struct charge charge = record_charge(trace, record);

		if (record->hog && !all)
			continue;
		fprintf(out, "%s\n", paint(BOLD, record_verdict(record)));
		if (charge_is_over(&charge) || (!trace->blind.count && !trace->unread.count))
			print_limit(out, "budget", &trace->budget, &charge);
		shown++;
	}
	return shown;
}

/* Show what is over the budget, unless a record that has been shown is further over. */
static void print_other_charges(FILE *out, const struct trace *trace, bool all)
{
	struct charges charges = budget_charges(trace);
	long long excess = 0;

	for (size_t i = 0; i < NR_CHARGE_KINDS; i++) {
		const struct charge *charge = &charges.worst[i];

		if (i == CHARGE_OOPS || !charge_is_over(charge) || charge->depth - charge->limit <= excess)
			continue;
		excess = charge->depth - charge->limit;
		if (i <= CHARGE_IRQ && (all || !charge->record->hog))
			continue;
		fprintf(out, "%s\n", paint(BOLD, charge_verdict(charge)));
		print_limit(out, "budget", &trace->budget, charge);
	}
}

static void print_missed(FILE *out, const struct trace *trace)
{
	if (trace->nr_missed)
		print_heading(out, "Not recorded");
	for (size_t i = 0; i < trace->nr_missed; i++)
		fprintf(out, "  %s (%s)\n", plural(trace->missed[i].count, "event"),
			trace->missed[i].name);
}

int print_text(FILE *out, const struct trace *trace, bool all)
{
	bool scoped = trace_is_scoped(trace);
	size_t shown;

	if (scoped)
		print_selected_verdict(out, trace);
	shown = print_oops_verdicts(out, trace, all);
	shown += print_record_verdicts(out, trace, all);
	print_other_charges(out, trace, all);
	print_estimate_verdict(out, trace);
	print_notes(out, RED, NO_VERDICT, trace_blindness(trace));
	if (trace->failure)
		print_note(out, RED, "Failed:", pool_printf("The command %s.", trace->failure));
	print_notes(out, CYAN, "Note:", trace_notes(trace));

	if (scoped)
		print_selected_code(out, trace, all);
	print_oopses(out, trace, all, shown > 1 || scoped || trace->nr_records);
	for (size_t i = 0; i < trace->nr_records; i++) {
		if (trace->records[i].hog && !all)
			continue;
		if (shown > 1 || scoped || trace->halves.count || trace->oopses.count)
			print_heading(out, pool_printf("== %s", record_verdict(&trace->records[i])));
		print_record(out, trace, &trace->records[i], all);
	}
	if (!all)
		print_hogs(out, trace);
	if (!scoped)
		print_selected_code(out, trace, all);
	print_estimates(out, trace, all);
	/* Every run misses a few NMIs and the like, and its user can do nothing about them. */
	if (all || !trace->command.count)
		print_missed(out, trace);
	return 0;
}
