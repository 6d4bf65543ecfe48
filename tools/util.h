/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_UTIL_H
#define STACKHOG_UTIL_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

#ifndef __printf
#define __printf(a, b)	__attribute__((__format__(printf, a, b)))
#endif

enum status {
	STATUS_OK,
	STATUS_OVER,		/* over the budget or the tolerance */
	STATUS_ERROR,		/* bad usage, bad input, or no tracer */
	STATUS_COMMAND,		/* the measured command failed */
};

/* Both write one line to stderr. fail() returns -1, for "return fail(...)". */
__printf(1, 2) void notice(const char *fmt, ...);
__printf(1, 2) int fail(const char *fmt, ...);

/*
 * Nearly everything the command allocates is needed until it has printed its
 * answer, so it all comes from one pool and is released together. The memory
 * is zeroed, and running out of it ends the program.
 */
void *pool_alloc(size_t size);
char *pool_strndup(const char *s, size_t len);
__printf(1, 2) char *pool_printf(const char *fmt, ...);
void *pool_grow(void *array, size_t count, size_t size);
void pool_release(void);
void *must(void *allocation);

/* Add a zeroed element to an array that started as NULL, and point at it. */
#define append(array, count) ({						\
	(array) = pool_grow(array, count, sizeof(*(array)));		\
	&(array)[(count)++];						\
})

struct strings {
	const char **at;
	size_t count;
};

void strings_add(struct strings *list, const char *s);

/* qsort(), but an empty array may be NULL. */
void sort(void *array, size_t count, size_t size,
	  int (*compare)(const void *, const void *));

static inline int compare_numbers(long long a, long long b)
{
	return (a > b) - (a < b);
}

/* NULL sorts first, and equals only itself. */
int compare_strings(const char *a, const char *b);

/* What follows @prefix in @s, or NULL if @s does not start with it. */
const char *after_prefix(const char *s, const char *prefix);

#endif
