/* SPDX-License-Identifier: GPL-2.0 */
/* Replace a file only once its successor is complete. */
#ifndef STACKHOG_UTIL_REPLACE_FILE_H
#define STACKHOG_UTIL_REPLACE_FILE_H

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

/* A file is written beside the old one, and takes its place once it is whole. */
struct replacement {
	const char *target;
	char *temporary;	/* NULL for a device or a pipe, which is written to */
	FILE *file;
	sigset_t old_mask;
	struct sigaction old_size_action;
};

/* Whether @path is a device or a pipe, which cannot be replaced. */
bool is_special(const char *path);

/* Both return false with errno set. Unless @keep is true, the old file stays. */
bool replacement_open(struct replacement *new, const char *path);
bool replacement_close(struct replacement *new, bool keep);

#endif
