// SPDX-License-Identifier: GPL-2.0
/*
 * Turn the captures in a store into tables, and keep those in its slots. A table
 * takes only the memory that its rows and names need.
 *
 * Context: see tables.h.
 */

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "resolve/resolver.h"
#include "resolve/tables.h"

/* One workspace is used under the mutex. A crash may interrupt that, so it has its own. */
enum { ORDINARY, CRASH, NR_WORKSPACES };

static struct workspace {
	struct capture capture;
	struct resolver resolver;
} *workspaces;

static atomic_long_t table_bytes;

int tables_init(void)
{
	workspaces = vzalloc(NR_WORKSPACES * sizeof(*workspaces));
	return workspaces ? 0 : -ENOMEM;
}

void tables_exit(void)
{
	vfree(workspaces);
}

size_t tables_memory(void)
{
	return PAGE_ALIGN(NR_WORKSPACES * sizeof(*workspaces)) + atomic_long_read(&table_bytes);
}

/* Returns a table with one reference, or NULL if there is no memory. */
struct table *table_make(const struct capture *capture, bool orphaned)
{
	struct resolver *resolver = &workspaces[ORDINARY].resolver;
	size_t row_bytes, size;
	struct table *table;

	assert_locked();
	resolve(resolver, capture, orphaned);
	row_bytes = (resolver->table.nr_rows + resolver->table.nr_stale) * sizeof(struct row);
	size = sizeof(*table) + row_bytes + resolver->names_used;
	table = kvmalloc(size, GFP_KERNEL);
	if (!table)
		return NULL;

	*table = resolver->table;
	kref_init(&table->kref);
	table->size = size;
	table->rows = (struct row *)(table + 1);
	table->names = (char *)table->rows + row_bytes;
	memcpy(table->rows, resolver->rows, row_bytes);
	memcpy(table->names, resolver->names, resolver->names_used);
	atomic_long_add(size, &table_bytes);
	return table;
}

struct table *table_get(struct table *table)
{
	if (table)
		kref_get(&table->kref);
	return table;
}

static void free_table(struct kref *kref)
{
	struct table *table = container_of(kref, struct table, kref);

	atomic_long_sub(table->size, &table_bytes);
	/* A crash on another CPU may be printing it. */
	kvfree_rcu(table, rcu);
}

void table_put(struct table *table)
{
	if (table)
		kref_put(&table->kref, free_table);
}

static void set_table(struct slot *slot, struct table *table)
{
	struct table *old = slot_table(slot);

	rcu_assign_pointer(slot->table, table);
	table_put(old);
}

void tables_drop_all(struct store *store)
{
	struct slot *slot;

	for_each_slot(slot, store)
		set_table(slot, NULL);
}

/*
 * After a reset, drop the tables that are out of date: those of the slots that are empty,
 * or that hold a newer capture.
 */
void tables_drop(struct store *store)
{
	struct slot *slot;

	assert_locked();
	for_each_slot(slot, store)
		if (!READ_ONCE(slot->score) || READ_ONCE(slot->newest))
			set_table(slot, NULL);
}

/*
 * Turn every waiting capture into a table, so that all the slots show the same moment. If
 * memory runs out, the capture is kept for the next call and this returns -ENOMEM.
 */
int tables_update(struct store *store)
{
	struct capture *capture = &workspaces[ORDINARY].capture;
	struct slot *slot;
	int err = 0;

	store_take_newest(store);
	for_each_slot(slot, store) {
		struct table *table;

		if (!slot->taken)
			continue;
		store_load(slot->taken, capture);
		table = table_make(capture, slot->orphaned);
		set_table(slot, table);
		if (table)
			store_drop_taken(store, slot);
		else
			err = -ENOMEM;
		cond_resched();
	}
	return err;
}

/*
 * A module's code is about to be freed, so this is the last chance to name its functions. A
 * capture that cannot be resolved now is marked, so that it does not get wrong names later.
 */
void tables_outlive_module(struct store *store)
{
	struct slot *slot;

	if (tables_update(store))
		for_each_slot(slot, store)
			slot->orphaned = slot->taken;
}

/*
 * The record with the least headroom in the first @nr_slots, or NULL. No lock is
 * taken, since the crash may have happened under it.
 */
const struct table *table_of_fullest(const struct store *store, unsigned int nr_slots)
{
	struct workspace *workspace = &workspaces[CRASH];
	const struct table *fullest_table = NULL;
	const struct cell *fullest_cell = NULL;
	int least = INT_MAX;
	unsigned int i;

	for (i = 0; i < nr_slots; i++) {
		const struct slot *slot = &store->slots[i];
		const struct cell *cell = READ_ONCE(slot->newest) ?: READ_ONCE(slot->taken);
		const struct table *table = rcu_dereference(slot->table);
		int headroom;

		if (!cell && !table)
			continue;
		headroom = cell ? store_origin(cell)->headroom : table->origin.headroom;
		if (headroom < least) {
			least = headroom;
			fullest_cell = cell;
			fullest_table = table;
		}
	}
	if (!fullest_cell || !store_load(fullest_cell, &workspace->capture))
		return fullest_table;
	resolve(&workspace->resolver, &workspace->capture, false);
	return &workspace->resolver.table;
}
