/* SPDX-License-Identifier: GPL-2.0 */
/* Read the running module's results into a trace. */
#ifndef STACKHOG_LIVE_RESULTS_H
#define STACKHOG_LIVE_RESULTS_H

#include "model/trace.h"

/* The watermarks and the missed events, which no reset is sure to clear. */
int tracer_read_history(struct trace *trace);
/* Everything. What is in @before, if that is given, is left out. */
int tracer_read(struct trace *trace, struct trace *before);

#endif
