/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_BUDGET_H
#define STACKHOG_BUDGET_H

#include "trace.h"

/* "12288", "12,288" or "12K". */
bool bytes_parse(long long *bytes, const char *text);

/* Bytes, or a share of the stack such as "75%" or "87.5%". */
bool budget_parse(struct budget *budget, const char *text);

/* The greatest depth allowed for @record, or UNKNOWN. */
long long budget_bytes(const struct budget *budget, const struct record *record);

bool budget_exceeded(const struct trace *trace);

#endif
