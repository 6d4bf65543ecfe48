/* SPDX-License-Identifier: GPL-2.0 */
/* The printers, of which each format has its own files. */
#ifndef STACKHOG_WRITE_FORMATS_H
#define STACKHOG_WRITE_FORMATS_H

#include <stdio.h>

#include "model/diff.h"

/* With @all, recursion is not folded and hogs get a full report. */
void print_text(FILE *out, const struct trace *trace, bool all);
void print_diff_text(FILE *out, const struct comparison *comparison);

int print_folded(FILE *out, const struct trace *trace);
int print_diff_folded(FILE *out, const struct comparison *comparison);

void print_svg(FILE *out, const struct trace *trace, bool all);
void print_diff_svg(FILE *out, const struct comparison *comparison);

void print_json(FILE *out, const struct trace *trace);
void print_diff_json(FILE *out, const struct comparison *comparison);

#endif
