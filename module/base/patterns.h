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
	bool excludes;		/* it began with '!' */
	enum pattern_state state;
};

/* What a list may hold, and how it matches. */
enum pattern_option {
	WITH_CLONES = BIT(0),	/* foo also matches foo.isra.0, foo.cold and the like */
	WITH_SYSCALLS = BIT(1),
	WITH_EXCLUSIONS = BIT(2),
	ALL_BY_DEFAULT = BIT(3),	/* exclusions alone leave every other function in */
};

/* One allocation, in which only the patterns' states change. An empty list is NULL. */
struct patterns {
	size_t size;
	bool clones;
	bool syscalls;		/* one of the patterns is SYSCALLS */
	bool others;		/* one is neither that nor an exclusion */
	bool all_but;		/* it matches whatever it does not exclude */
	unsigned int count;
	struct pattern list[];
};

#define for_each_pattern(pattern, patterns) \
	for (pattern = (patterns)->list; pattern < (patterns)->list + (patterns)->count; pattern++)

static inline bool is_syscalls(const struct pattern *pattern)
{
	return *pattern->function == ':';
}

/* How many of the functions of a module, or of the kernel. */
enum extent_of_match { MATCHES_NONE, MATCHES_SOME, MATCHES_ALL };

/* Under the change mutex. */
struct patterns *patterns_parse(const char *name, const struct patterns *old, char *text,
				unsigned int options);
bool pattern_covers_module(const struct pattern *pattern, const char *module);
enum extent_of_match patterns_match_module(const struct patterns *patterns, const char *module);
enum extent_of_match patterns_exclude_module(const struct patterns *patterns, const char *module);
bool patterns_exclude(const struct patterns *patterns, const char *function, const char *module);
bool pattern_matches(const struct pattern *pattern, const char *function, bool clones);
bool patterns_match(const struct patterns *patterns, const char *function, const char *module);

/* Whether @patterns, which may be NULL, could match a function there. */
static inline bool patterns_cover_module(const struct patterns *patterns, const char *module)
{
	return patterns && patterns_match_module(patterns, module) != MATCHES_NONE;
}

#endif
