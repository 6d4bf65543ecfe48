/* SPDX-License-Identifier: GPL-2.0 */
/* The running module, as seen through sysfs and debugfs. */
#ifndef STACKHOG_TRACER_H
#define STACKHOG_TRACER_H

#include "trace.h"

bool tracer_loaded(void);
/* Returns 0 if the records can be read, or says what to do about it. */
int tracer_check(void);
/* Keep other runs out until the returned descriptor is closed. */
int tracer_lock(void);

/* A value as one line, with commas between its parts. NULL after an error. */
const char *tracer_get(const char *setting);
int tracer_set(const char *setting, const char *value);

/* The watermarks and the missed events, which no reset is sure to clear. */
int tracer_read_history(struct trace *trace);
/* Everything. What is in @before, if that is given, is left out. */
int tracer_read(struct trace *trace, struct trace *before);

#endif
