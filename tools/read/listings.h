/* SPDX-License-Identifier: GPL-2.0 */
/* Read the module's files that have one item on each line. */
#ifndef STACKHOG_READ_LISTINGS_H
#define STACKHOG_READ_LISTINGS_H

#include "model/trace.h"

/* A line of the file "patterns". */
struct pattern {
	const char *setting;
	const char *state;
	const char *text;
};

struct patterns {
	struct pattern *at;
	size_t count;
};

struct counters {
	struct counter *at;
	size_t count;
};

/*
 * Each of these overwrites @text, and fails on a line that it does not
 * understand. @name is for messages.
 */
int parse_patterns(struct patterns *patterns, char *text, const char *name);
int parse_functions(struct trace *trace, char *text, const char *name);
int parse_frame_depths(struct trace *trace, char *text, const char *name);
int parse_watermarks(struct watermarks *marks, char *text, const char *name);
int parse_histogram(struct trace *trace, char *text, const char *name);
int parse_stats(struct counters *stats, char *text, const char *name);

/* Return the value of a counter, or UNKNOWN if there is none of that name. */
long long counter_value(const struct counters *stats, const char *name);

#endif
