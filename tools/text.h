/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_TEXT_H
#define STACKHOG_TEXT_H

#include <stddef.h>

/*
 * Decode the character at @s, which is NUL-terminated, and return its length.
 * A byte that is not UTF-8 has length 1 and decodes to minus its value.
 */
size_t utf8_decode(const char *s, int *code);

/*
 * Copy text, writing \xNN for each byte that could do more than show a glyph.
 * This is the module's notation, and applying it twice changes nothing.
 */
const char *printable(const char *s);
const char *printable_n(const char *s, size_t len);

/* At most @max characters of printable text, with an ellipsis if it was cut. */
const char *shorten(const char *s, size_t max);

const char *commas(long long n);			/* "1,856" */
const char *signed_commas(long long n);			/* "+1,856" */
const char *plural(long long n, const char *noun);	/* "7 turns" */
const char *percent(long long part, long long whole);	/* "14%" */

#endif
