/* SPDX-License-Identifier: GPL-2.0 */
/* Amounts of stack as users write them. */
#ifndef STACKHOG_READ_AMOUNTS_H
#define STACKHOG_READ_AMOUNTS_H

#include "model/trace.h"

/* This takes "12288", "12,288" or "12K". */
bool bytes_parse(long long *bytes, const char *text);

/* This takes bytes, or a share of the stack such as "75%" or "87.5%". */
bool budget_parse(struct budget *budget, const char *text);

#endif
