/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two traces. */
#ifndef STACKHOG_MODEL_DIFF_H
#define STACKHOG_MODEL_DIFF_H

#include "model/trace.h"

enum change_kind { CHANGE_GREW, CHANGE_SHRANK, CHANGE_CAME, CHANGE_WENT };

extern const char *const change_names[];

/* One function, with all of its frames taken together. */
struct change {
	enum change_kind kind;
	const char *function;
	const char *module;
	long long old_bytes, new_bytes;
	size_t old_frames, new_frames;
	long long growth;	/* less the random offset */
};

/* The deepest record of one kind of stack, in each run. */
struct pair {
	const struct record *old, *new;
	const struct frame *entry;	/* the new one's system call entry */
	long long discount;		/* growth put down to the random offset */
	long long growth;		/* the rest */
	struct change *changes;		/* by kind, and then biggest first */
	size_t nr_changes;
};

struct comparison {
	struct pair pairs[2];
	size_t nr_pairs;
	long long tolerance;	/* UNKNOWN if growth is only to be shown */
	bool exceeded;
	struct strings notes;
};

struct comparison compare_traces(const struct trace *old, const struct trace *new,
				 long long tolerance);

#endif
