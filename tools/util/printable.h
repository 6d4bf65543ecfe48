/* SPDX-License-Identifier: GPL-2.0 */
/* Make other people's bytes safe to print. */
#ifndef STACKHOG_UTIL_PRINTABLE_H
#define STACKHOG_UTIL_PRINTABLE_H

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

/* Make printable text safe inside an XML element or attribute. */
const char *xml(const char *s);

/* At most @max characters of printable text, with an ellipsis if it was cut. */
const char *shorten(const char *s, size_t max);

#endif
