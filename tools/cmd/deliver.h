/* SPDX-License-Identifier: GPL-2.0 */
/* A finished trace goes to standard output, and to the file that -o names. */
#ifndef STACKHOG_CMD_DELIVER_H
#define STACKHOG_CMD_DELIVER_H

#include "cmd/options.h"

/* Find a wrong -o or --debuginfo now, and not after an hour of tests. */
int deliver_check(const struct options *options);

/* Annotate, save and print. The report is printed even if saving fails. */
int deliver(struct trace *trace, const struct options *options);

/* Say why there can be no pass, if that is so. What is over a limit fails all the same. */
enum status verdict_status(bool over, struct strings blind);
/* Hold a trace to the budgets in @options. */
enum status judge(const struct trace *trace, const struct options *options);

#endif
