/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_PARSE_H
#define STACKHOG_PARSE_H

#include "trace.h"

/*
 * Add every table in @text to @trace. @text has a NUL after its @len bytes,
 * and is overwritten. @name is for messages. Returns how many tables there
 * were, empty ones included, or -1.
 */
int parse_tables(struct trace *trace, char *text, size_t len, const char *name);

/* Add a "used size pid comm" line to @trace, if that is what @line is. */
bool parse_watermark(struct trace *trace, const char *line);

#endif
