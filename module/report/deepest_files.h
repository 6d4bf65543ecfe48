/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of stack_trace, irq_stack_trace and hogs. */
#ifndef STACKHOG_DEEPEST_FILES_H
#define STACKHOG_DEEPEST_FILES_H

#include "report/snapshot.h"

int snapshot_stack_trace(struct snapshot *snapshot);
int snapshot_irq_stack_trace(struct snapshot *snapshot);
int snapshot_hogs(struct snapshot *snapshot);

#endif
