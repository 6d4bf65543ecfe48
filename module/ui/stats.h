/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of the stats file. */
#ifndef STACKHOG_STATS_H
#define STACKHOG_STATS_H

#include "report/snapshot.h"

int stats_init(void);
int snapshot_stats(struct snapshot *snapshot);

#endif
