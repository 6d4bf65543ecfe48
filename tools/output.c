// SPDX-License-Identifier: GPL-2.0
/* Save and print a trace. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debuginfo.h"
#include "output.h"
#include "print.h"
#include "saved.h"

/* A file is written beside the old one, and takes its place once it is whole. */
struct replacement {
	const char *target;
	char *temporary;	/* NULL for a device or a pipe, which is written to */
	FILE *file;
};

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static bool is_special(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode);
}

static bool replacement_open(struct replacement *new, const char *path)
{
	char resolved[PATH_MAX];
	struct stat old;
	bool exists = !stat(path, &old);
	int fd;

	*new = (struct replacement){ .target = path };
	if (is_special(path) || (exists && S_ISDIR(old.st_mode))) {
		new->file = fopen(path, "we");
		return new->file;
	}
	if (exists && access(path, W_OK))
		return false;
	if (realpath(path, resolved))
		new->target = pool_printf("%s", resolved);

	new->temporary = pool_printf("%s.XXXXXX", new->target);
	fd = mkstemp(new->temporary);
	if (fd < 0)
		return false;

	/* Under sudo, leave the user's file theirs. Others may not be able to. */
	if (exists && fchown(fd, old.st_uid, old.st_gid))
		old.st_mode &= 0777;
	fchmod(fd, exists ? old.st_mode & 07777 : default_mode());
	new->file = must(fdopen(fd, "w"));
	return true;
}

static bool replacement_close(struct replacement *new, bool keep)
{
	bool ok = !fflush(new->file) && !ferror(new->file) &&
		  (!new->temporary || !fsync(fileno(new->file)));

	ok = !fclose(new->file) && ok;
	if (!new->temporary)
		return ok;

	if (ok && keep)
		ok = !rename(new->temporary, new->target);
	if (!ok || !keep)
		unlink(new->temporary);
	return ok;
}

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

int output_check(const struct options *options)
{
	for (size_t i = 0; i < options->debuginfo.count; i++)
		if (access(options->debuginfo.at[i], R_OK))
			return fail("%s: %s", options->debuginfo.at[i], strerror(errno));

	/* Opening a pipe and closing it again would send its reader away. */
	return options->output && !is_special(options->output) ? save(options->output, NULL) : 0;
}

int output_trace(struct trace *trace, const struct options *options)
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
