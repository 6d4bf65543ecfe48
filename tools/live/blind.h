/* SPDX-License-Identifier: GPL-2.0 */
/* A run is blind if the tracer may have missed what it was asked to watch. */
#ifndef STACKHOG_LIVE_BLIND_H
#define STACKHOG_LIVE_BLIND_H

#include "live/borrow.h"
#include "live/results.h"

/* How things stood when the command started. */
struct start {
	int lock;
	struct history history;
	struct strings settings;
	unsigned long long cgroup_id;
};

/* Reset the tracer, and note how things stand. @start->lock has been set. */
int watch_begin(struct start *start, const struct scope *scope);

/* Both add a sentence to @trace->blind for each cause, and return -1 after an error. */
int watch_end(struct trace *trace, const struct start *start, const struct scope *scope);
int check_patterns(struct trace *trace, bool with_paths);

#endif
