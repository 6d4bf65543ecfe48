// SPDX-License-Identifier: GPL-2.0
/*
 * Decide which captures are among the deepest: one for each of the deepest task
 * names, one for the interrupt stacks, and the watermark of one task that died.
 *
 * Context: see deepest.h.
 */

#include <linux/mm.h>
#include <linux/seqlock.h>

#include "base/lock.h"
#include "base/percpu.h"
#include "capture/deepest.h"

struct store *deepest;
int deepest_has_warning;

static union task_name names[NR_HOGS];

/* Only greater depths are recorded. */
static unsigned long floors[NR_STACK_KINDS];

/* This lets a threshold be read without the store lock. */
static seqcount_t sequence = SEQCNT_ZERO(sequence);

int deepest_init(void)
{
	/* Each slot may hold two captures of the fullest stack, so room never runs out. */
	deepest = store_create(NR_DEEPEST, 2 * NR_DEEPEST, MAX_ENTRIES);
	return deepest ? 0 : -ENOMEM;
}

/* A parameter can still be read. */
void deepest_exit(void)
{
	stackhog_lock();
	kvfree(deepest);
	deepest = NULL;
	stackhog_unlock();
}

static void write_begin(void)
{
	store_lock();
	raw_write_seqcount_begin(&sequence);
}

static void write_end(void)
{
	raw_write_seqcount_end(&sequence);
	store_unlock();
}

/* The slot that a capture competes for: that of its name, or else the shallowest. */
static unsigned int rival(enum stack_kind kind, const union task_name *name)
{
	const struct slot *slots = deepest->slots;
	unsigned int i, shallowest = 0, least = UINT_MAX;

	if (kind == IRQ_STACK)
		return IRQ_SLOT;
	for (i = 0; i < NR_HOGS; i++) {
		unsigned int depth = slots[i].score;

		if (depth && task_name_equal(&names[i], name))
			return i;
		if (depth < least) {
			least = depth;
			shallowest = i;
		}
	}
	return shallowest;
}

unsigned long deepest_threshold(enum stack_kind kind, const union task_name *name)
{
	unsigned long threshold;
	unsigned int start;

	assert_claimed();
	do {
		start = raw_read_seqcount_begin(&sequence);
		threshold = max_t(unsigned long, floors[kind],
				  deepest->slots[rival(kind, name)].score);
	} while (read_seqcount_retry(&sequence, start));
	return threshold;
}

static void keep(unsigned int i, const struct capture *capture)
{
	store_keep(deepest, &deepest->slots[i], capture, capture->origin.depth);
	/* Whoever sees this takes the store lock next, and so finds the capture. */
	if (capture->origin.warn)
		WRITE_ONCE(deepest_has_warning, true);
}

/* Keep @capture if it is still deep enough, now that no other CPU can interfere. */
void deepest_keep(const struct capture *capture)
{
	const struct origin *origin = &capture->origin;
	unsigned int i;

	write_begin();
	i = rival(origin->stack, &origin->comm);
	if (origin->depth > floors[origin->stack] && origin->depth > deepest->slots[i].score) {
		keep(i, capture);
		if (i < NR_HOGS)
			names[i] = origin->comm;
	}
	write_end();
}

/* A stack that has overflowed replaces an earlier one, so that it can be logged too. */
void deepest_keep_exited(const struct capture *capture)
{
	store_lock();
	if (capture->origin.damaged || capture->origin.depth > deepest->slots[EXITED_SLOT].score)
		keep(EXITED_SLOT, capture);
	store_unlock();
}

#define for_each_slot_of(i, kind) \
	for (i = (kind) == IRQ_STACK ? IRQ_SLOT : 0; \
	     deepest && i < IRQ_SLOT + ((kind) == IRQ_STACK); i++)

unsigned long deepest_floor(enum stack_kind kind)
{
	assert_locked();
	return floors[kind];
}

unsigned long deepest_depth(enum stack_kind kind)
{
	unsigned long depth = deepest_floor(kind);
	unsigned int i;

	for_each_slot_of(i, kind)
		depth = max_t(unsigned long, depth, READ_ONCE(deepest->slots[i].score));
	return depth;
}

/* The caller then closes the windows. Before deepest_init() this only sets the floor. */
void deepest_forget(enum stack_kind kind, unsigned long floor)
{
	unsigned long flags;
	unsigned int i;

	assert_locked();
	cpu_claim(&flags);
	write_begin();
	floors[kind] = floor;
	for_each_slot_of(i, kind)
		store_empty(deepest, &deepest->slots[i]);
	write_end();
	cpu_release(flags);
}
