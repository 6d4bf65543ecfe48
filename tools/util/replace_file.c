// SPDX-License-Identifier: GPL-2.0
/* Replace a file only once its successor is complete. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/pool.h"
#include "util/replace_file.h"

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

bool is_special(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode);
}

/* The temporary file that exists now, if there is one. */
static const char *unfinished;

static void remove_unfinished(void)
{
	if (unfinished)
		unlink(unfinished);
}

/*
 * Nothing but SIGKILL may leave the temporary file behind. A limit on the size
 * of files becomes an error from write(), the signals that ask the program to
 * end wait until the file is closed, and running out of memory removes it.
 */
static void guard(struct replacement *new)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU };
	static bool registered;
	sigset_t mask;

	if (!registered)
		registered = !atexit(remove_unfinished);
	sigemptyset(&mask);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaddset(&mask, endings[i]);
	sigprocmask(SIG_BLOCK, &mask, &new->old_mask);
	sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = SIG_IGN }, &new->old_size_action);
}

static void unguard(const struct replacement *new)
{
	int error = errno;

	unfinished = NULL;
	sigaction(SIGXFSZ, &new->old_size_action, NULL);
	sigprocmask(SIG_SETMASK, &new->old_mask, NULL);
	errno = error;
}

bool replacement_open(struct replacement *new, const char *path)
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
	guard(new);
	fd = mkstemp(new->temporary);
	if (fd < 0) {
		unguard(new);
		return false;
	}
	unfinished = new->temporary;

	/* Under sudo, leave the user's file theirs. Others may not be able to. */
	if (exists && fchown(fd, old.st_uid, old.st_gid))
		old.st_mode &= 0777;
	fchmod(fd, exists ? old.st_mode & 07777 : default_mode());
	new->file = must(fdopen(fd, "w"));
	return true;
}

bool replacement_close(struct replacement *new, bool keep)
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
	unguard(new);
	return ok;
}
