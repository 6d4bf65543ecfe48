// SPDX-License-Identifier: GPL-2.0
/* Messages and memory. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"
#include "util.h"

struct block {
	struct block *next;
	max_align_t data[];
};

static struct block *pool;

static __printf(1, 0) char *pool_vprintf(const char *fmt, va_list args)
{
	char *formatted, *copy;
	int len;

	len = vasprintf(&formatted, fmt, args);
	copy = pool_strndup(must(len < 0 ? NULL : formatted), len);
	free(formatted);
	return copy;
}

/* Messages quote file names and arguments, which may hold anything. */
static __printf(1, 0) void vnotice(const char *fmt, va_list args)
{
	fprintf(stderr, "stackhog: %s\n", printable(pool_vprintf(fmt, args)));
}

void notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnotice(fmt, args);
	va_end(args);
}

int fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnotice(fmt, args);
	va_end(args);
	return -1;
}

void *must(void *allocation)
{
	if (!allocation) {
		fputs("stackhog: out of memory\n", stderr);
		exit(STATUS_ERROR);
	}
	return allocation;
}

void *pool_alloc(size_t size)
{
	struct block *block = must(calloc(1, sizeof(*block) + size));

	block->next = pool;
	pool = block;
	return block->data;
}

char *pool_strndup(const char *s, size_t len)
{
	return memcpy(pool_alloc(len + 1), s, len);
}

char *pool_printf(const char *fmt, ...)
{
	va_list args;
	char *s;

	va_start(args, fmt);
	s = pool_vprintf(fmt, args);
	va_end(args);
	return s;
}

/* An array's capacity is its count rounded up to a power of two. */
void *pool_grow(void *array, size_t count, size_t size)
{
	if (!count)
		return pool_alloc(size);
	if (count & (count - 1))
		return array;
	return memcpy(pool_alloc(2 * count * size), array, count * size);
}

void pool_release(void)
{
	while (pool) {
		struct block *next = pool->next;

		free(pool);
		pool = next;
	}
}

void strings_add(struct strings *list, const char *s)
{
	*append(list->at, list->count) = s;
}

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
