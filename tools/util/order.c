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

int compare_strings(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : !!a - !!b;
}

const char *after_prefix(const char *s, const char *prefix)
{
	size_t len = strlen(prefix);

	return strncmp(s, prefix, len) ? NULL : s + len;
}
