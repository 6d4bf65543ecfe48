// SPDX-License-Identifier: GPL-2.0
/* stackhog report: explain the live records, or saved or pasted ones. */
#include <string.h>

#include "cmd/deliver.h"
#include "cmd/options.h"
#include "live/blind.h"
#include "live/module_files.h"
#include "model/budget.h"
#include "model/merge.h"
#include "model/oops.h"
#include "read/input.h"
#include "util/message.h"

static int read_live(struct trace *trace, const struct options *options)
{
	if (tracer_check() || tracer_read(trace, NULL) || tracer_histogram(trace))
		return -1;
	/* A fleet is watched with tracing off, and need not be told so every few minutes. */
	if (!trace->nr_records && strcmp(options->format->name, "prometheus") &&
	    !compare_strings(tracer_get("enabled"), "0"))
		notice("tracing is off; write 1 to the module's \"enabled\" parameter, or use \"stackhog run\"");
	/* Until a verdict is asked for, a setting may be waiting for its module. */
	return options->budget.text || options->estimate_budget.text ?
	       check_patterns(trace, true) : 0;
}

static int read_files(struct trace *trace, char *const *names, size_t count)
{
	struct trace *parts = pool_alloc(count * sizeof(*parts));
	bool read_stdin = false;

	if (count == 1)
		return trace_load(trace, names[0]);
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(names[i], "-") && read_stdin)
			return fail("only one of the files can be standard input");
		read_stdin |= !strcmp(names[i], "-");
		if (trace_load(&parts[i], names[i]))
			return -1;
	}
	return merge_traces(trace, parts, names, count);
}

static void give_size(struct record *records, size_t count, long long stack_size)
{
	for (size_t i = 0; i < count; i++)
		if (records[i].stack_size == UNKNOWN)
			records[i].stack_size = stack_size;
}

static int apply_options(struct trace *trace, const struct options *options)
{
	if (options->budget.text)
		trace->budget = options->budget;
	if (options->estimate_budget.text)
		trace->estimate_budget = options->estimate_budget;

	give_size(trace->records, trace->nr_records, options->stack_size);
	give_size(trace->paths.at, trace->paths.count, options->stack_size);
	give_size(trace->steady_paths.at, trace->steady_paths.count, options->stack_size);
	give_size(trace->halves.at, trace->halves.count, options->stack_size);
	for (size_t i = 0; i < trace->oopses.count; i++)
		oops_assume_size(&trace->oopses.at[i], options->stack_size);

	if (!options->budget.text)
		return 0;
	if (budget_charges(trace).lacks_size)
		return fail("a budget of %s needs the stack's size, which this table lacks; give --stack-size",
			    options->budget.text);
	if (trace->halves.count && !trace->nr_records && !trace->paths_from && !trace->kernel)
		return fail("this input has only halves, which --budget does not count; use --estimate-budget");
	return 0;
}

static enum status report_main(const struct options *options)
{
	struct trace trace = {};

	if (deliver_check(options) ||
	    (options->nr_args ? read_files(&trace, options->args, options->nr_args) :
				read_live(&trace, options)) ||
	    apply_options(&trace, options) || deliver(&trace, options))
		return STATUS_ERROR;
	return judge(&trace, options);
}

const struct command report_command = {
	.name = "report",
	.synopsis = "[OPTION...] [FILE...]",
	.summary = "Explain the live records, saved or pasted ones, or an oops.",
	.examples =
		"  sudo stackhog report\n"
		"  stackhog report --stack-size 16K mail.txt\n"
		"  dmesg | stackhog report --debuginfo ~/linux -\n"
		"  stackhog report --debuginfo mydriver.ko console.log\n"
		"  stackhog report --budget 75% --format junit shard-*.json\n"
		"  stackhog report --format svg run.json > stack.svg\n",
	.options = (const char *const[]){
		"budget", "estimate-budget", "format", "output", "debuginfo", "stack-size", "all", NULL
	},
	.most_args = INT_MAX,
	.run = report_main,
};
