// SPDX-License-Identifier: GPL-2.0
/* stackhog run: measure a command, and hold it to a budget. */
#include <stdlib.h>
#include <unistd.h>

#include "cmd/deliver.h"
#include "cmd/options.h"
#include "live/borrow.h"
#include "live/child.h"
#include "live/module_files.h"
#include "live/results.h"
#include "model/budget.h"
#include "util/message.h"
#include "util/printable.h"

static int load_module(void)
{
	char *const argv[] = { "modprobe", "stackhog", NULL };
	const char *failure = child_run(argv, true);

	if (tracer_loaded())
		return 0;
	return fail("the module is not loaded, and modprobe %s; %s", failure ?: "did not load it",
		    geteuid() ? "run this as root, with sudo" :
		    "install it with DKMS or \"make install\", or insmod stackhog.ko, and see dmesg if it is refused");
}

static int measure(struct trace *trace, const struct options *options)
{
	struct trace before = {};

	/* Reset last, so that the work of setting up is not what gets measured. */
	if (settings_apply(options->through, options->filter) ||
	    tracer_read_history(&before) || tracer_set("stack_max_size", "0"))
		return -1;

	/* The command's output must not end up inside a picture or JSON. */
	trace->failure = child_run(options->args, options->format != FORMAT_TEXT);
	if (!tracer_loaded())
		return fail("the module was unloaded during the run, and its records with it");
	return tracer_read(trace, &before);
}

static enum status run_main(const struct options *options)
{
	struct trace trace = { .budget = options->budget };
	bool was_loaded = tracer_loaded();
	int lock, measured, result;

	if (deliver_check(options))
		return STATUS_ERROR;
	for (int i = 0; i < options->nr_args; i++)
		strings_add(&trace.command, printable(options->args[i]));

	signals_hold();
	if (!was_loaded && load_module())
		return STATUS_ERROR;
	/* If another run holds the lock, tracing is not ours to switch off. */
	lock = tracer_lock();
	if (lock < 0)
		return STATUS_ERROR;
	if (tracer_check() || settings_save(!was_loaded)) {
		if (!was_loaded)
			tracer_set("enabled", "0");
		return STATUS_ERROR;
	}

	measured = measure(&trace, options);
	result = settings_restore();
	close(lock);
	signals_release();

	if (!was_loaded && !result)
		notice("loaded the module for this run; it stays loaded, with enabled=0");
	if (measured || deliver(&trace, options))
		result = -1;

	if (trace.failure) {
		notice("%s %s", options->args[0], trace.failure);
		return STATUS_COMMAND;
	}
	if (result)
		return STATUS_ERROR;
	if (!budget_exceeded(&trace))
		return STATUS_OK;
	notice("over the budget of %s", trace.budget.text);
	return STATUS_OVER;
}

const struct command run_command = {
	.name = "run",
	.synopsis = "[OPTION...] -- COMMAND [ARG...]",
	.summary = "Reset the tracer, run a command, report, and restore the settings.",
	.examples =
		"  sudo stackhog run --budget 75% -- ./my-tests\n"
		"  sudo stackhog run --through :mod:xfs -o xfs.json -- fsstress -d /mnt\n",
	.options = (const char *const[]){
		"budget", "through", "filter", "format", "output", "debuginfo", "all", NULL
	},
	.takes_command = true,
	.least_args = 1,
	.most_args = INT_MAX,
	.run = run_main,
};
