/* SPDX-License-Identifier: GPL-2.0 */
/* The lists of functions that stack_trace_filter and through hold. */
#ifndef STACKHOG_PATTERNS_H
#define STACKHOG_PATTERNS_H

#include <linux/types.h>

#define SEPARATORS " \t\n\v\f\r,"

/* Limits on one list. */
#define MAX_PATTERNS		1024
#define MAX_PATTERN_BYTES	32768

struct pattern {
	const char *function;	/* a glob, or empty for every function */
	const char *module;	/* a glob, or NULL for anywhere */
};

/* One allocation, never changed once made. An empty list is NULL. */
struct patterns {
	size_t size;
	unsigned int count;
	struct pattern list[];
};

#define for_each_pattern(pattern, patterns) \
	for (pattern = (patterns)->list; pattern < (patterns)->list + (patterns)->count; pattern++)

struct patterns *patterns_parse(const char *name, const struct patterns *old, char *text);
bool pattern_covers_module(const struct pattern *pattern, const char *module);
bool patterns_match(const struct patterns *patterns, const char *function, const char *module);

#endif
