/* SPDX-License-Identifier: GPL-2.0 */
/* Read the tables in a text. */
#ifndef STACKHOG_READ_TABLES_H
#define STACKHOG_READ_TABLES_H

#include "model/trace.h"

#define EXAMPLE_ROW	"0)  2296  64  kthread+0xd2/0x100"

/*
 * Add every table in @text to @trace. Its lines end with "\n", and @name is for
 * messages. Returns how many tables there were, empty ones included, or -1.
 */
int parse_tables(struct trace *trace, char *text, const char *name);

/* Add a "used size pid comm" line to @marks, if that is what @line is. */
bool parse_watermark(struct watermarks *marks, const char *line);

#endif
