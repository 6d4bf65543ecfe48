// SPDX-License-Identifier: GPL-2.0
/*
 * A store keeps captures, each in as many small cells as its entries need. All
 * its memory is allocated beforehand, since the hook cannot allocate.
 *
 * Context: see store.h.
 */

#include <linux/mm.h>
#include <linux/spinlock.h>
#include <linux/vmalloc.h>

#include "base/lock.h"
#include "base/percpu.h"
#include "capture/store.h"

#define CELL_BYTES	248
#define HEADER_BYTES	offsetof(struct capture, stack_dump_trace)
#define ENTRY_BYTES	(sizeof(long) + sizeof(depth_t) + sizeof(u8))

struct cell {
	u8 bytes[CELL_BYTES] __aligned(8);
	struct cell *next;
};

/* A place in a chain of cells. */
struct cursor {
	struct cell *cell;
	unsigned int used;
};

/*
 * One lock covers every store. It is taken under any other lock, so lockdep must
 * not know of it. Its slow path may be traced, which is why it needs a claim.
 */
static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;

void store_lock(void)
{
	assert_claimed();
	arch_spin_lock(&lock);
}

void store_unlock(void)
{
	arch_spin_unlock(&lock);
}

static unsigned int cells_for(unsigned int nr_entries, unsigned int nr_generated)
{
	return DIV_ROUND_UP(HEADER_BYTES + nr_entries * ENTRY_BYTES +
			    nr_generated * sizeof(struct generated), CELL_BYTES);
}

static void free_cells(struct store *store, struct cell **first)
{
	struct cell *cell;

	while ((cell = *first)) {
		WRITE_ONCE(*first, cell->next);
		cell->next = store->free;
		store->free = cell;
		store->nr_free++;
	}
}

/* The store has room for @nr_captures that have @entries_each on average. */
struct store *store_create(unsigned int nr_slots, unsigned int nr_captures,
			   unsigned int entries_each)
{
	unsigned int i, nr_cells = nr_captures * cells_for(entries_each, 1);
	struct store *store;
	size_t head = ALIGN(struct_size(store, slots, nr_slots), sizeof(struct cell));
	size_t size = PAGE_ALIGN(head + nr_cells * sizeof(struct cell));
	struct cell *cells;

	BUILD_BUG_ON(HEADER_BYTES > CELL_BYTES);
	might_sleep();
	store = vzalloc(size);
	if (!store)
		return NULL;
	cells = (void *)store + head;
	for (i = 1; i < nr_cells; i++)
		cells[i - 1].next = &cells[i];
	store->size = size;
	store->free = cells;
	store->nr_free = nr_cells;
	store->nr_slots = nr_slots;
	return store;
}

/* Copy to the cells if @out, and otherwise from them. Fails if the chain ends too soon. */
static bool copy(struct cursor *cursor, void *data, size_t size, bool out)
{
	while (size) {
		size_t part;
		u8 *bytes;

		if (cursor->used == CELL_BYTES) {
			cursor->cell = READ_ONCE(cursor->cell->next);
			cursor->used = 0;
		}
		if (!cursor->cell)
			return false;
		bytes = cursor->cell->bytes + cursor->used;
		part = min_t(size_t, size, CELL_BYTES - cursor->used);
		memcpy(out ? bytes : data, out ? data : bytes, part);
		cursor->used += part;
		data += part;
		size -= part;
	}
	return true;
}

static bool copy_capture(struct cursor *cursor, struct capture *capture, bool out)
{
	unsigned int n;

	if (!copy(cursor, capture, HEADER_BYTES, out))
		return false;
	n = capture->nr_entries;
	return n <= MAX_ENTRIES && capture->nr_frames <= n &&
	       capture->nr_generated <= MAX_GENERATED &&
	       copy(cursor, capture->stack_dump_trace, n * sizeof(long), out) &&
	       copy(cursor, capture->stack_trace_index, n * sizeof(depth_t), out) &&
	       copy(cursor, capture->kind, n, out) &&
	       copy(cursor, capture->generated, capture->nr_generated * sizeof(struct generated),
		    out);
}

/*
 * Put @capture in @slot. If there is no room, return false and leave the slot its older
 * capture. Its score goes up either way, so that the same stack is not captured again.
 */
bool store_keep(struct store *store, struct slot *slot, const struct capture *capture,
		unsigned int score)
{
	unsigned int needed = cells_for(capture->nr_entries, capture->nr_generated);
	unsigned int room = store->nr_free;
	struct cell *first, *cell;
	struct cursor cursor;

	assert_claimed();
	WRITE_ONCE(slot->score, score);
	for (cell = slot->newest; cell && room < needed; cell = cell->next)
		room++;
	if (room < needed)
		return false;

	free_cells(store, &slot->newest);
	first = store->free;
	cursor = (struct cursor){ .cell = first };
	copy_capture(&cursor, (struct capture *)capture, true);
	store->free = cursor.cell->next;
	store->nr_free -= needed;
	cursor.cell->next = NULL;
	WRITE_ONCE(slot->newest, first);
	return true;
}

/* This needs the mutex too. The slot's table is the caller's to drop. */
void store_empty(struct store *store, struct slot *slot)
{
	assert_claimed();
	free_cells(store, &slot->newest);
	free_cells(store, &slot->taken);
	WRITE_ONCE(slot->score, 0);
}

/* This is for a time when the CPUs are paused. The slots' tables are the caller's to drop. */
void store_empty_all(struct store *store)
{
	unsigned long flags;
	struct slot *slot;

	assert_locked();
	for_each_slot(slot, store) {
		cpu_claim(&flags);
		store_empty(store, slot);
		cpu_release(flags);
	}
}

/* Move every new capture out of the hook's reach, all at one moment. */
void store_take_newest(struct store *store)
{
	unsigned long flags;
	struct slot *slot;

	assert_locked();
	cpu_claim(&flags);
	store_lock();
	for_each_slot(slot, store) {
		if (!slot->newest)
			continue;
		swap(slot->taken, slot->newest);
		free_cells(store, &slot->newest);
		slot->orphaned = false;
	}
	store_unlock();
	cpu_release(flags);
}

void store_drop_taken(struct store *store, struct slot *slot)
{
	unsigned long flags;

	assert_locked();
	cpu_claim(&flags);
	store_lock();
	free_cells(store, &slot->taken);
	store_unlock();
	cpu_release(flags);
}

const struct origin *store_origin(const struct cell *first)
{
	return (const struct origin *)(first->bytes + offsetof(struct capture, origin));
}

/*
 * Unpack the capture that starts at @first. This takes no lock. It can fail only
 * during a crash, which reads cells that another CPU may be reusing.
 */
bool store_load(const struct cell *first, struct capture *capture)
{
	struct cursor cursor = { .cell = (struct cell *)first };

	return copy_capture(&cursor, capture, false);
}
