// SPDX-License-Identifier: GPL-2.0
/* Sorting, and comparing strings. */
#include <stdlib.h>
#include <string.h>

#include "util/order.h"

void sort(void *array, size_t count, size_t size,
	  int (*compare)(const void *, const void *))
{
	if (count)
		qsort(array, count, size, compare);
}

size_t lower_bound(const void *key, const void *array, size_t count, size_t size,
		   int (*compare)(const void *key, const void *element))
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (compare(key, (const char *)array + middle * size) > 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

int compare_strings(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : !!a - !!b;
}

const char *after_prefix(const char *s, const char *prefix)
{
	size_t len = strlen(prefix);

	return strncmp(s, prefix, len) ? NULL : s + len;
}

int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}
