/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences about an oops that the formats have in common. */
#ifndef STACKHOG_WRITE_OOPS_WORDS_H
#define STACKHOG_WRITE_OOPS_WORDS_H

#include "model/oops.h"

/* Whose stack it is, whether it overflowed, and how deep it was. */
const char *oops_verdict(const struct record *record);
const char *oops_circumstances(const struct record *record);
/* How much of the depth the sizes explain, and how to learn the rest. */
struct strings oops_notes(const struct record *record);
/* A line for each function, with the program counter first and each recursion once. */
struct strings oops_outline(const struct record *record, size_t most);

/* Whether a short report shows this stack in full. */
bool oops_stands_out(const struct trace *trace, const struct record *record, bool any_overflow);

#endif
