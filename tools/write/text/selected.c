// SPDX-License-Identifier: GPL-2.0
/* The part of a report that is about the code that --paths selects. */
#include <stdint.h>

#include "model/ways.h"
#include "util/numbers.h"
#include "write/sentences.h"
#include "write/text/text.h"

#define MOST_WAYS	20
#define MOST_SYSCALLS	5
#define MOST_FRAMES	8
#define MOST_PATHS	3

void print_selected_verdict(FILE *out, const struct trace *trace)
{
	struct ways ways = ways_of(trace);

	if (!ways.count)
		return;
	fprintf(out, "%s\n", paint(BOLD, path_verdict(ways_by_distance(&ways)->path)));
	fprintf(out, "  the furthest of %s way%s in to %s\n", commas(ways.count),
		ways.count == 1 ? "" : "s", selection_name(trace));
}

static void print_ways(FILE *out, const struct way *ways, size_t count, size_t most)
{
	fprintf(out, "%9s %8s %8s %8s  %s\n", "Furthest", "No luck", "Reach", "Depth", "Way in");
	for (size_t i = 0; i < count && i < most; i++)
		fprintf(out, "%9s %8s %8s %8s  %s\n", commas(ways[i].path->from_bytes),
			commas(way_steady_bytes(&ways[i])),
			ways[i].reach == UNKNOWN ? "-" : commas(ways[i].reach),
			commas(record_depth(ways[i].path)), key_name(ways[i].key));
	if (count > most)
		fprintf(out, "%38sand %s more (--all shows them)\n", "", commas(count - most));
}

static void print_largest(FILE *out, const struct trace *trace, size_t most)
{
	size_t count, *largest = largest_functions(trace, most, &count);

	if (count)
		print_heading(out, pool_printf("Largest frames in %s", selection_name(trace)));
	for (size_t i = 0; i < count; i++) {
		const struct function *function = &trace->functions[largest[i]];

		fprintf(out, "%9s  %s", commas(function->size),
			name_in_module(function->function, function->module));
		if (function->from && compare_strings(function->from, function->function))
			fprintf(out, "  (from %s)", function->from);
		print_own_place(out, &function->source);
		fputc('\n', out);
		print_locals(out, &function->source, key_of(function->function, NULL).name);
	}
}

void print_selected_code(FILE *out, const struct trace *trace, bool all)
{
	struct charge worst = budget_charges(trace).worst[CHARGE_PATH];
	struct ways ways = ways_of(trace);
	const struct way *furthest = ways_by_distance(&ways);
	bool scoped = trace_is_scoped(trace);
	size_t paths = all ? SIZE_MAX : scoped ? MOST_PATHS : 0;

	if (ways.count) {
		print_heading(out, pool_printf("%s, with the bytes from each one's frame down",
					       scoped ? "Ways in" : "System calls"));
		print_ways(out, furthest, ways.count,
			   all ? SIZE_MAX : scoped ? MOST_WAYS : MOST_SYSCALLS);
	}
	if (scoped)
		print_largest(out, trace, all ? SIZE_MAX : MOST_FRAMES);

	for (size_t i = 0; i < ways.count && i < paths; i++) {
		print_path(out, furthest[i].path, all);
		if (furthest[i].path == worst.record)
			worst.what = NULL;
	}
	if (scoped && charge_is_over(&worst))
		print_path(out, worst.record, all);
}
