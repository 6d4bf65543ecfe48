/* SPDX-License-Identifier: GPL-2.0 */
/* The deepest stacks: of each task name, of the interrupt stacks, and of a dead task. */
#ifndef STACKHOG_DEEPEST_H
#define STACKHOG_DEEPEST_H

#include "capture/store.h"

#define NR_HOGS 16

/* The hogs have the slots from 0, in no order. The deepest of them is stack_trace. */
enum { IRQ_SLOT = NR_HOGS, EXITED_SLOT, NR_DEEPEST };

/* This is NULL until deepest_init(). */
extern struct store *deepest;

int deepest_init(void);
void deepest_exit(void);

/* With the CPU claimed. */
unsigned long deepest_threshold(enum stack_kind kind, const union task_name *name);
void deepest_keep(const struct capture *capture);
void deepest_keep_exited(const struct capture *capture);

/* Under the mutex. */
unsigned long deepest_depth(enum stack_kind kind);
unsigned long deepest_floor(enum stack_kind kind);
void deepest_forget(enum stack_kind kind, unsigned long floor);

/* In any context: whether a capture that is due in the log has been kept. */
extern int deepest_has_warning;

#endif
