/* SPDX-License-Identifier: GPL-2.0 */
/* The lists of functions that stack_trace_filter, through and paths_from hold. */
#ifndef STACKHOG_PATTERNS_H
#define STACKHOG_PATTERNS_H

#include <linux/bits.h>
#include <linux/types.h>

#define SEPARATORS " \t\n\v\f\r,"

/* Limits on one list. */
#define MAX_PATTERNS		1024
#define MAX_PATTERN_BYTES	32768

/* In paths_from, this word stands for the entry of every system call. */
#define SYSCALLS ":syscalls"

/* The best that a pattern has matched since it was written. */
enum pattern_state { PATTERN_ABSENT, PATTERN_UNTRACEABLE, PATTERN_HOOKED };

struct pattern {
	const char *function;	/* a glob, SYSCALLS, or empty for every function */
	const char *module;	/* a glob, or NULL for anywhere */
	enum pattern_state state;
};

/* What a list may hold, and how it matches. */
enum pattern_option {
	WITH_CLONES = BIT(0),	/* foo also matches foo.isra.0, foo.cold and the like */
	WITH_SYSCALLS = BIT(1),
};

/* One allocation, in which only the patterns' states change. An empty list is NULL. */
struct patterns {
	size_t size;
	bool clones;
	bool syscalls;		/* one of the patterns is SYSCALLS */
	unsigned int count;
	struct pattern list[];
};

#define for_each_pattern(pattern, patterns) \
	for (pattern = (patterns)->list; pattern < (patterns)->list + (patterns)->count; pattern++)

static inline bool is_syscalls(const struct pattern *pattern)
{
	return *pattern->function == ':';
}

/* Under the mutex. */
struct patterns *patterns_parse(const char *name, const struct patterns *old, char *text,
				unsigned int options);
bool pattern_covers_module(const struct pattern *pattern, const char *module);
bool patterns_cover_module(const struct patterns *patterns, const char *module);
bool pattern_matches(const struct pattern *pattern, const char *function, bool clones);
bool patterns_match(const struct patterns *patterns, const char *function, const char *module);

#endif
