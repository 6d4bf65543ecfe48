/* SPDX-License-Identifier: GPL-2.0 */
/* Log the records that fill warn_percent of their stack. */
#ifndef STACKHOG_WARNINGS_H
#define STACKHOG_WARNINGS_H

#include "report/printer.h"

void warnings_exit(void);

/* Under the mutex. */
void warnings_watch(bool enabled);
void warnings_flush(unsigned int first_slot, unsigned int last_slot);

/* In any context. */
void warnings_wake(void);
void log_table(struct output *out, const struct table *table, const char *occasion);

#endif
