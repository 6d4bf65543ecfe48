// SPDX-License-Identifier: GPL-2.0
/* A comparison as text: what fails first, and then what merely changed. */
#include "util/numbers.h"
#include "write/formats.h"
#include "write/notes.h"
#include "write/sentences.h"
#include "write/text/text.h"

#define MOST_PATHS	3

static void print_figures(FILE *out, long long growth, const char *old, const char *new,
			  const char *name)
{
	fprintf(out, "%s %8s -> %-8s %s",
		paint(growth > 0 ? RED : GREEN, pool_printf("%9s", signed_commas(growth))), old, new,
		name);
}

static void print_change(FILE *out, const struct change *change)
{
	print_figures(out, change->growth, change->old_frames ? commas(change->old_bytes) : "-",
		      change->new_frames ? commas(change->new_bytes) : "-",
		      name_in_module(change->function, change->module));
	if (change->old_frames > 1 || change->new_frames > 1)
		fprintf(out, "  (%zu -> %zu frames)", change->old_frames, change->new_frames);
	fputc('\n', out);
}

static void print_tolerance(FILE *out, const struct comparison *comparison, bool over)
{
	if (comparison->tolerance != UNKNOWN && (over || !comparison->blind.count))
		fprintf(out, "  %s of %s\n",
			over ? paint(RED, "OVER TOLERANCE") : paint(GREEN, "Within tolerance"),
			plural(comparison->tolerance, "byte"));
}

static void print_growth(FILE *out, const struct comparison *comparison, const struct pair *pair)
{
	fprintf(out, "%s\n", paint(BOLD, pair_summary(pair)));
	if (pair->discount)
		fprintf(out, "  not counting %s in %s, which holds the random system call offset\n",
			signed_commas(pair->discount), pair->entry->function);
	if (past_tolerance(comparison, pair->growth) && pair->gated_growth < pair->growth)
		fprintf(out, "  of which %s may be luck\n",
			pair->gated_growth > 0 ? commas(pair->growth - pair->gated_growth) : "all");
	print_tolerance(out, comparison, pair->over);
}

static void print_regressions(FILE *out, const struct comparison *comparison)
{
	const struct regressions *list = &comparison->regressions;

	fprintf(out, "%s\n",
		paint(BOLD, pool_printf("Compared %s way%s in to %s, and found %s",
					commas(comparison->nr_common),
					comparison->nr_common == 1 ? "" : "s",
					selection_name(comparison->new),
					list->count ? plural(list->count, "regression") :
						      "no regression")));
	print_tolerance(out, comparison, list->count);
	for (size_t i = 0; i < list->count; i++)
		print_note(out, RED, pool_printf("%s:", signed_commas(regression_growth(&list->at[i]))),
			   regression_summary(&list->at[i]));
}

static int by_growth(const void *left, const void *right)
{
	const struct frame_change *a = left, *b = right;

	return compare_numbers(b->new_size - b->old_size, a->new_size - a->old_size) ?:
	       compare_keys(a, b);
}

static void print_frames(FILE *out, const struct comparison *comparison)
{
	struct frame_change *frames = NULL;
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_frames; i++)
		*append(frames, count) = comparison->frames[i];
	sort(frames, count, sizeof(*frames), by_growth);

	if (count)
		print_heading(out, "Frames that changed");
	for (size_t i = 0; i < count; i++) {
		print_figures(out, frames[i].new_size - frames[i].old_size,
			      commas(frames[i].old_size), commas(frames[i].new_size),
			      key_name(frames[i].key));
		fputc('\n', out);
	}
}

static void print_ways(FILE *out, const struct comparison *comparison)
{
	bool started = false;

	for (size_t i = 0; i < comparison->nr_ways; i++) {
		const struct way_change *change = &comparison->ways[i];
		long long old = change->old ? change->old->path->from_bytes : 0;
		long long new = change->new ? change->new->path->from_bytes : 0;
		const char *remark = way_remark(change);

		if (old == new && !remark)
			continue;
		if (!started)
			print_heading(out, "Ways in whose furthest path changed");
		started = true;
		print_figures(out, new - old, change->old ? commas(old) : "-",
			      change->new ? commas(new) : "-", key_name(change->key));
		fprintf(out, "%s\n", remark ? pool_printf("  (%s)", remark) : "");
	}
}

static void print_new_paths(FILE *out, const struct comparison *comparison)
{
	size_t count;
	const struct way_change **worst = worst_ways(comparison, MOST_PATHS, &count);

	for (size_t i = 0; i < count; i++)
		print_path(out, telling_path(worst[i]->new), false);
}

static void print_changes(FILE *out, const struct pair *pair)
{
	if (pair->nr_changes)
		fprintf(out, "\nold: %s\nnew: %s\n", record_verdict(pair->old),
			record_verdict(pair->new));
	for (size_t i = 0; i < pair->nr_changes; i++) {
		const struct change *change = &pair->changes[i];

		if (!i || change->kind != change[-1].kind)
			print_heading(out, pool_printf("What %s", change_names[change->kind]));
		print_change(out, change);
	}
}

int print_diff_text(FILE *out, const struct comparison *comparison)
{
	const struct pair *pairs = comparison->pairs, *end = pairs + comparison->nr_pairs;

	for (const struct pair *pair = pairs; pair < end; pair++)
		if (pair->gated)
			print_growth(out, comparison, pair);
	if (comparison->has_paths)
		print_regressions(out, comparison);
	print_notes(out, RED, NO_VERDICT, comparison->blind);
	print_notes(out, CYAN, "Note:", comparison->notes);

	print_frames(out, comparison);
	print_ways(out, comparison);
	print_new_paths(out, comparison);

	for (const struct pair *pair = pairs; pair < end; pair++)
		if (pair->gated)
			print_changes(out, pair);
		else
			fprintf(out, "\n%s%s.\nThe deepest stack depends on luck, so it is not judged.\n",
				pair_summary(pair), pair->discount ? ", apart from the random offset" : "");
	return 0;
}
