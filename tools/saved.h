/* SPDX-License-Identifier: GPL-2.0 */
/* A trace as JSON. Documentation/command.rst defines the format. */
#ifndef STACKHOG_SAVED_H
#define STACKHOG_SAVED_H

#include <stdio.h>

#include "trace.h"

/* Raise this only for a change that older readers would misread. */
#define SAVED_VERSION	1

struct comparison;

int saved_read(struct trace *trace, const char *text, size_t len, const char *name);
void print_json(FILE *out, const struct trace *trace);
void print_diff_json(FILE *out, const struct comparison *comparison);

#endif
