/* SPDX-License-Identifier: GPL-2.0 */
/* Where a finished trace goes: to stdout, and to the file that -o names. */
#ifndef STACKHOG_OUTPUT_H
#define STACKHOG_OUTPUT_H

#include "options.h"

/* Find a wrong -o or --debuginfo now, and not after an hour of tests. */
int output_check(const struct options *options);

/* Annotate, save and print. The report is printed even if saving fails. */
int output_trace(struct trace *trace, const struct options *options);

#endif
