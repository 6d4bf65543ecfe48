// SPDX-License-Identifier: GPL-2.0
/* stackhog measure: check the options, and hand over to the Python package in vm/. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/deliver.h"
#include "cmd/options.h"
#include "util/message.h"

/* The package is found from the command's own folder, so an installation can be moved. */
static const char *find_package(const char *self)
{
	static const char *const places[] = { "vm", "../share/stackhog/tools/vm" };
	const char *folder = dirname(pool_printf("%s", self));

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *path = pool_printf("%s/%s/__main__.py", folder, places[i]);

		if (!access(path, R_OK))
			return path;
	}
	fail("measure needs the files that \"make install\" puts in %s/../share/stackhog", folder);
	return NULL;
}

static enum status measure_main(const struct options *options)
{
	char self[PATH_MAX];
	struct strings argv = {};
	const char *package;

	if (deliver_check(options))
		return STATUS_ERROR;
	if (!realpath("/proc/self/exe", self)) {
		fail("/proc/self/exe: %s", strerror(errno));
		return STATUS_ERROR;
	}
	package = find_package(self);
	if (!package)
		return STATUS_ERROR;

	/* Import nothing from the user's folder, and write nothing to ours. */
	strings_add(&argv, "python3");
	strings_add(&argv, "-IB");
	strings_add(&argv, package);
	strings_add(&argv, self);
	for (size_t i = 0; i < options->given.count; i++)
		strings_add(&argv, options->given.at[i]);
	strings_add(&argv, "--");
	for (int i = 0; i <= options->nr_args; i++)
		strings_add(&argv, options->args[i]);

	execvp(argv.at[0], (char *const *)argv.at);
	if (errno == ENOENT)
		fail("measure needs Python; install it with: %sapt-get install python3",
		     geteuid() ? "sudo " : "");
	else
		fail("python3: %s", strerror(errno));
	return STATUS_ERROR;
}

const struct command measure_command = {
	.name = "measure",
	.synopsis = "[OPTION...] -- COMMAND [ARG...]",
	.summary = "Build your modules, boot a QEMU guest, and do as \"run\" does there.",
	.examples =
		"  stackhog measure --module . --through :mod:mydrv --budget 75% -- ./tests.sh\n"
		"  stackhog measure --target arm64 --module . --package v4l-utils -- ./tests.sh\n",
	.options = (const char *const[]){
		RUN_OPTIONS, "target", "module", "modprobe", "package", "file", "append", "memory",
		"disk", "kernel", "kdir", "timeout", NULL
	},
	.takes_command = true,
	.least_args = 1,
	.most_args = INT_MAX,
	.run = measure_main,
};
