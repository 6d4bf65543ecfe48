// SPDX-License-Identifier: GPL-2.0
/* Annotate a finished trace, save it and print it. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cmd/deliver.h"
#include "cmd/options.h"
#include "elf/debuginfo.h"
#include "util/message.h"
#include "util/read_file.h"
#include "util/replace_file.h"
#include "write/formats.h"

/* With no @trace, only find out whether it could be done. */
static int save(const char *path, const struct trace *trace)
{
	struct replacement new;

	if (replacement_open(&new, path)) {
		if (trace)
			print_json(new.file, trace);
		if (ftello(new.file) > (off_t)MAX_INPUT_MIB << 20) {
			replacement_close(&new, false);
			return fail("not saving %s: past the limit of %d MiB it could not be read back",
				    path, MAX_INPUT_MIB);
		}
		if (replacement_close(&new, trace))
			return 0;
	}
	return fail("cannot write %s: %s", path, strerror(errno));
}

int deliver_check(const struct options *options)
{
	for (size_t i = 0; i < options->debuginfo.count; i++)
		if (access(options->debuginfo.at[i], R_OK))
			return fail("%s: %s", options->debuginfo.at[i], strerror(errno));

	/* Opening a pipe and closing it again would send its reader away. */
	return options->output && !is_special(options->output) ? save(options->output, NULL) : 0;
}

int deliver(struct trace *trace, const struct options *options)
{
	int result = debuginfo_annotate(trace, options->debuginfo);

	if (options->output && save(options->output, trace))
		result = -1;

	switch (options->format) {
	case FORMAT_TEXT:
		print_text(stdout, trace, options->all);
		break;
	case FORMAT_JSON:
		print_json(stdout, trace);
		break;
	case FORMAT_FOLDED:
		return print_folded(stdout, trace) ?: result;
	case FORMAT_SVG:
		print_svg(stdout, trace, options->all);
		break;
	}
	return result;
}
