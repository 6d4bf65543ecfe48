/* SPDX-License-Identifier: GPL-2.0 */
/* Sorting, and comparing numbers and strings. */
#ifndef STACKHOG_UTIL_ORDER_H
#define STACKHOG_UTIL_ORDER_H

#include <stddef.h>

/* This is qsort(), except that an empty array may be NULL. */
void sort(void *array, size_t count, size_t size,
	  int (*compare)(const void *, const void *));

/* Return the index of the first element of a sorted array that is not before @key. */
size_t lower_bound(const void *key, const void *array, size_t count, size_t size,
		   int (*compare)(const void *key, const void *element));

static inline int compare_numbers(long long a, long long b)
{
	return (a > b) - (a < b);
}

/* NULL sorts first, and equals only itself. */
int compare_strings(const char *a, const char *b);

/* This sorts an array of strings. */
int by_text(const void *left, const void *right);

/* What follows @prefix in @s, or NULL if @s does not start with it. */
const char *after_prefix(const char *s, const char *prefix);

#endif
