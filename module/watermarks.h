/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_WATERMARKS_H
#define STACKHOG_WATERMARKS_H

#include <linux/sched.h>

#include "sink.h"

/* From a dead task's last switch. */
void watermarks_task_died(struct task_struct *task);

/* These sleep, and are called without the control lock. */
void watermarks_list(struct sink *sink);
void watermarks_trace(struct sink *sink);
void watermarks_histogram(struct sink *sink);

#endif
