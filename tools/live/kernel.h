/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace says about the running kernel. */
#ifndef STACKHOG_LIVE_KERNEL_H
#define STACKHOG_LIVE_KERNEL_H

#include "model/trace.h"

/* Fill in which kernel and build this is, and whether it has the random offset on. */
void describe_kernel(struct trace *trace);

#endif
