/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a trace keeps within its budget. */
#ifndef STACKHOG_MODEL_BUDGET_H
#define STACKHOG_MODEL_BUDGET_H

#include "model/trace.h"

/* A relative budget is kept in hundredths of a percent. */
#define WHOLE_STACK	10000

/* The greatest depth allowed for @record, or UNKNOWN. */
long long budget_bytes(const struct budget *budget, const struct record *record);

bool budget_exceeded(const struct trace *trace);

#endif
