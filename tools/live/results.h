/* SPDX-License-Identifier: GPL-2.0 */
/* Read the running module's results into a trace. */
#ifndef STACKHOG_LIVE_RESULTS_H
#define STACKHOG_LIVE_RESULTS_H

#include "read/listings.h"

/* What no reset is sure to clear. */
struct history {
	struct watermarks watermarks;
	struct counters stats;
};

int tracer_watermarks(struct watermarks *marks, const char *file);
/* Read everything. What is in @before, if that is given, is left out. */
int tracer_read(struct trace *trace, struct history *before);

#endif
