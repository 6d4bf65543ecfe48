/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a stack that differ from run to run with the same code. */
#ifndef STACKHOG_MODEL_LUCK_H
#define STACKHOG_MODEL_LUCK_H

#include "model/trace.h"

/* The most that CONFIG_RANDOMIZE_KSTACK_OFFSET adds to a system call. */
#define MAX_RANDOM_OFFSET	1024

/* The frame that would hold the random system call offset, or NULL. */
const struct frame *syscall_entry(const struct record *record);

#endif
