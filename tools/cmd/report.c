// SPDX-License-Identifier: GPL-2.0
/* stackhog report: explain the live records, or saved or pasted ones. */
#include <string.h>

#include "cmd/deliver.h"
#include "cmd/options.h"
#include "live/module_files.h"
#include "live/results.h"
#include "model/budget.h"
#include "read/input.h"
#include "util/message.h"

static int read_live(struct trace *trace)
{
	if (tracer_check() || tracer_read(trace, NULL))
		return -1;
	if (!trace->nr_records && !compare_strings(tracer_get("enabled"), "0"))
		notice("tracing is off; write 1 to the module's \"enabled\" parameter, or use \"stackhog run\"");
	return 0;
}

static int apply_options(struct trace *trace, const struct options *options)
{
	if (options->budget.text)
		trace->budget = options->budget;

	for (size_t i = 0; i < trace->nr_records; i++) {
		struct record *record = &trace->records[i];

		if (record->stack_size == UNKNOWN)
			record->stack_size = options->stack_size;
		if (options->budget.text && budget_bytes(&options->budget, record) == UNKNOWN)
			return fail("a budget of %s needs the stack's size, which this table lacks; give --stack-size",
				    options->budget.text);
	}
	return 0;
}

static enum status report_main(const struct options *options)
{
	struct trace trace = {};

	if (deliver_check(options) ||
	    (options->nr_args ? trace_load(&trace, options->args[0]) : read_live(&trace)) ||
	    apply_options(&trace, options) || deliver(&trace, options))
		return STATUS_ERROR;

	/* A budget that was saved with a run is shown, but is not ours to enforce. */
	return options->budget.text && budget_exceeded(&trace) ? STATUS_OVER : STATUS_OK;
}

const struct command report_command = {
	.name = "report",
	.synopsis = "[OPTION...] [FILE|-]",
	.summary = "Explain the live records, or saved or pasted ones.",
	.examples =
		"  sudo stackhog report\n"
		"  stackhog report --stack-size 16K mail.txt\n"
		"  dmesg | stackhog report --debuginfo ~/linux -\n"
		"  stackhog report --format svg run.json > stack.svg\n",
	.options = (const char *const[]){
		"budget", "format", "output", "debuginfo", "stack-size", "all", NULL
	},
	.most_args = 1,
	.run = report_main,
};
