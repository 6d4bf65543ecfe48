/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of watermarks, watermark_trace and histogram. */
#ifndef STACKHOG_WATERMARKS_H
#define STACKHOG_WATERMARKS_H

#include "report/snapshot.h"

int snapshot_watermarks(struct snapshot *snapshot);
int snapshot_new_watermarks(struct snapshot *snapshot);
int snapshot_watermark_trace(struct snapshot *snapshot);
int snapshot_histogram(struct snapshot *snapshot);

#endif
