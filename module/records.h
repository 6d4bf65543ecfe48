/* SPDX-License-Identifier: GPL-2.0 */
/* The records that are kept. */
#ifndef STACKHOG_RECORDS_H
#define STACKHOG_RECORDS_H

#include "table.h"

#define NR_HOGS 16

/* The hogs have the slots from 0, in no order. The deepest is stack_trace. */
enum { IRQ_SLOT = NR_HOGS, EXITED_SLOT, NR_SLOTS };

int records_init(void);
void records_exit(void);
size_t records_memory(void);

/* With interrupts off, outside NMI. */
unsigned long records_threshold(enum stack_kind type, const union task_name *name);
void records_commit(struct record **record);
void records_commit_exited(struct record **record);

/* Under the control lock. */
unsigned long records_maximum(enum stack_kind type);
void records_forget(enum stack_kind type, unsigned long floor);
unsigned long records_floor(enum stack_kind type);
void records_settle(void);
struct table *records_table(unsigned int slot);
unsigned int records_hogs(struct table *hogs[NR_HOGS]);

/* In a crash. */
struct table *records_fullest(void);

#endif
