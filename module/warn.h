/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_WARN_H
#define STACKHOG_WARN_H

#include "record.h"

/* The setting. */
extern unsigned int warn_percent;

int warn_init(void);
void warn_exit(void);

/* With interrupts off. */
bool warn_is_due(const struct record *record);
void warn_later(void);

/* Under the control lock. */
void warn_watch(bool enabled);
void warn_flush(void);

#endif
