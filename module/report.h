/* SPDX-License-Identifier: GPL-2.0 */
/* The one printer of tables, for debugfs and the kernel log alike. */
#ifndef STACKHOG_REPORT_H
#define STACKHOG_REPORT_H

#include "sink.h"
#include "table.h"

enum stale { STALE_OFF, STALE_INLINE, STALE_COLUMN };

/* The setting. */
extern enum stale report_stale;

void report_table(struct sink *sink, const struct table *table);
void report_watermark(struct sink *sink, const struct table *table);

#endif
