/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pieces of a pasted line. Each scan_*() looks at the text at @p and
 * returns what follows the piece, or NULL if it is not there. They pass NULL
 * through, so a sequence of them needs only one test at its end.
 */
#ifndef STACKHOG_READ_SCAN_H
#define STACKHOG_READ_SCAN_H

#include "model/trace.h"

/* How sure we can be, from its looks alone, that a word is a location. */
enum likeness {
	LIKE_NOTHING,
	LIKE_NAME,	/* a bare identifier, which might be prose */
	LIKE_LOCATION,	/* name+0x1/0x2, an address, or "(null)" */
};

struct location {
	enum likeness likeness;
	const char *name, *name_end;
	const char *module, *module_end;
	long long offset;
	long long length;
};

const char *skip_space(const char *p);
const char *skip_quoting(const char *p);
const char *word_end(const char *p);

/* The rest of the line as printable text, less the space around it. */
const char *rest_of_line(const char *p);

const char *scan_space(const char *p);
const char *scan_literal(const char *p, const char *literal);
/* A number beyond MAX_NUMBER is scanned whole, and gives UNKNOWN. */
const char *scan_number(const char *p, long long *number);
const char *scan_module(const char *p, struct location *location);
const char *scan_location(const char *p, struct location *location);
const char *scan_header(const char *p, long long *entries);

#endif
