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
/* The histogram counts from when the module was loaded, so it is no part of a run. */
int tracer_histogram(struct trace *trace);
/* Read everything else. What is in @before, if that is given, is left out. */
int tracer_read(struct trace *trace, struct history *before);

#endif
