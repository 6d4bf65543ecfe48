/* SPDX-License-Identifier: GPL-2.0 */
/* Turn the captures in a store into tables, and keep those in its slots. */
#ifndef STACKHOG_TABLES_H
#define STACKHOG_TABLES_H

#include "base/lock.h"
#include "capture/store.h"
#include "resolve/table.h"

int tables_init(void);
void tables_exit(void);

/* Under the mutex. */
struct table *table_make(const struct capture *capture, bool orphaned);
int tables_update(struct store *store);
void tables_outlive_module(struct store *store);
void tables_drop(struct store *store);
void tables_drop_all(struct store *store);
size_t tables_memory(void);

/* The slot's table as of the last tables_update(), or NULL. */
static inline struct table *slot_table(const struct slot *slot)
{
	return rcu_dereference_protected(slot->table, lockdep_is_held(&stackhog_mutex.mutex));
}

/* In process context. Both accept NULL. */
struct table *table_get(struct table *table);
void table_put(struct table *table);

/* During a crash, under RCU, for one caller at a time. */
const struct table *table_of_fullest(const struct store *store, unsigned int nr_slots);

#endif
