/* SPDX-License-Identifier: GPL-2.0 */
/* A record's frames, added up by function or by module. */
#ifndef STACKHOG_MODEL_GROUPS_H
#define STACKHOG_MODEL_GROUPS_H

#include "model/trace.h"

#define KERNEL_NAME		"(kernel)"

/* The frames of one function, or of one module. */
struct group {
	const char *name;
	const struct frame *largest;
	long long bytes;
	size_t frames;
};

struct groups {
	struct group *at;
	size_t count;
};

enum group_by {
	BY_MODULE,
	BY_SYMBOL,	/* the function as written, with its module */
	BY_FUNCTION,	/* source_name() alone, which survives a rebuild */
};

/* The groups come in order of name; groups_by_size() puts the biggest first. */
struct groups group_frames(const struct record *record, enum group_by by);
struct groups groups_by_size(const struct record *record, enum group_by by);

#endif
