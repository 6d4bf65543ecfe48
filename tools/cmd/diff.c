// SPDX-License-Identifier: GPL-2.0
/* stackhog diff: what grew and what shrank between two runs. */
#include <string.h>

#include "cmd/options.h"
#include "model/diff.h"
#include "read/input.h"
#include "util/message.h"
#include "write/formats.h"

static int load(struct trace *trace, const char *path)
{
	if (trace_load(trace, path))
		return -1;
	return trace->nr_records ? 0 : fail("%s holds no record to compare", path);
}

static int print(const struct comparison *comparison, enum format format)
{
	switch (format) {
	case FORMAT_TEXT:
		print_diff_text(stdout, comparison);
		break;
	case FORMAT_JSON:
		print_diff_json(stdout, comparison);
		break;
	case FORMAT_FOLDED:
		return print_diff_folded(stdout, comparison);
	case FORMAT_SVG:
		print_diff_svg(stdout, comparison);
		break;
	}
	return 0;
}

static enum status diff_main(const struct options *options)
{
	struct trace old = {}, new = {};
	struct comparison comparison;

	if (!strcmp(options->args[0], "-") && !strcmp(options->args[1], "-")) {
		fail("only one of OLD and NEW can be standard input");
		return STATUS_ERROR;
	}
	if (load(&old, options->args[0]) || load(&new, options->args[1]))
		return STATUS_ERROR;

	comparison = compare_traces(&old, &new, options->tolerance);
	if (!comparison.nr_pairs) {
		fail("nothing to compare: one run has only a task stack, the other only an interrupt stack");
		return STATUS_ERROR;
	}
	if (print(&comparison, options->format))
		return STATUS_ERROR;
	return comparison.exceeded ? STATUS_OVER : STATUS_OK;
}

const struct command diff_command = {
	.name = "diff",
	.synopsis = "[OPTION...] OLD NEW",
	.summary = "Show what grew and what shrank between two saved runs or tables.",
	.examples =
		"  stackhog diff before.txt after.txt\n"
		"  stackhog diff --tolerance 256 baseline.json run.json\n",
	.options = (const char *const[]){ "tolerance", "format", NULL },
	.least_args = 2,
	.most_args = 2,
	.run = diff_main,
};
