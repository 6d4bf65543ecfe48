// SPDX-License-Identifier: GPL-2.0
/* Rust's symbols, as they are spelled in the source. */
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "util/demangle.h"
#include "util/printable.h"

/* The kernel's own limit on the length of a symbol is KSYM_NAME_LEN. */
#define MAX_SYMBOL	512
/* A symbol refers back to its own parts, so a short one can stand for gigabytes. */
#define MAX_PATH	2048

struct path {
	char text[MAX_PATH];
	size_t len;
	jmp_buf too_long;
};

static void add_part(const char *part, size_t len, void *data)
{
	struct path *path = data;

	if (len >= sizeof(path->text) - path->len)
		longjmp(path->too_long, 1);
	*(char *)mempcpy(path->text + path->len, part, len) = '\0';
	path->len += len;
}

static bool spell_out(const char *symbol, struct path *path)
{
	path->len = 0;
	if (setjmp(path->too_long))
		return false;
	return rust_demangle_callback(symbol, 0, add_part, path) && path->len;
}

const char *demangle(const char *symbol)
{
	struct path path;

	return strlen(symbol) <= MAX_SYMBOL && spell_out(symbol, &path) ? printable(path.text) :
	       symbol;
}
