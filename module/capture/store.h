/* SPDX-License-Identifier: GPL-2.0 */
/* Where captures are kept until they have been turned into tables. */
#ifndef STACKHOG_STORE_H
#define STACKHOG_STORE_H

#include "base/capture.h"

struct table;
struct cell;

/* The place of one record. A capture moves from @newest to @taken, and ends as @table. */
struct slot {
	unsigned int score;		/* what the next capture must exceed; 0 if empty */
	struct cell *newest;		/* under the store lock */
	/* The rest is under the mutex. */
	struct cell *taken;
	bool orphaned;			/* a module has gone since @taken was captured */
	struct table __rcu *table;	/* see resolve/tables.c */
};

struct store {
	size_t size;
	struct cell *free;
	unsigned int nr_free;
	unsigned int nr_slots;
	struct slot slots[];
};

#define for_each_slot(slot, store) \
	for (slot = (store)->slots; slot < (store)->slots + (store)->nr_slots; slot++)

/* In process context. A store is freed with kvfree(). */
struct store *store_create(unsigned int nr_slots, unsigned int nr_captures,
			   unsigned int entries_each);

/* With the CPU claimed. All but the first need the lock. */
void store_lock(void);
void store_unlock(void);
bool store_keep(struct store *store, struct slot *slot, const struct capture *capture,
		unsigned int score);
void store_empty(struct store *store, struct slot *slot);

/* Under the mutex. */
void store_empty_all(struct store *store);
void store_take_newest(struct store *store);
void store_drop_taken(struct store *store, struct slot *slot);

/* In any context. */
const struct origin *store_origin(const struct cell *first);
bool store_load(const struct cell *first, struct capture *capture);

#endif
