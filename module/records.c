// SPDX-License-Identifier: GPL-2.0
/*
 * The records that are kept: one for each of the deepest task names, one for
 * the interrupt stacks, and the words on the deepest stack of a task that died.
 *
 * Records are big, so they change hands by pointer. A CPU captures into its own
 * and swaps that for a slot's; records_settle() swaps the slot's for its table's.
 * The lock is held for no more than that, and nobody else sees a record while it
 * is being filled, resolved or printed.
 */

#include <linux/seqlock.h>
#include <linux/vmalloc.h>

#include "cpu.h"
#include "records.h"

static struct slot {
	unsigned int depth;		/* 0 if empty */
	union task_name name;
	bool fresh;			/* record is newer than the table */
	struct record *record;
} slots[NR_SLOTS];

/* Only greater depths are recorded. */
static unsigned long floors[NR_STACK_KINDS];

/*
 * Covers the two above. It is taken under any other lock, so lockdep must not
 * know of it, and never in NMI. Thresholds are read under the sequence alone.
 */
static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;
static seqcount_t sequence = SEQCNT_ZERO(sequence);

/* One allocation, since pages can be bigger than records. */
static struct store {
	struct table tables[NR_SLOTS];
	struct table crash_table;
	struct record records[];
} *store;

#define NR_RECORDS (2 * NR_SLOTS + 1 + num_possible_cpus())

int records_init(void)
{
	struct record *record;
	int i;

	store = vzalloc(struct_size(store, records, NR_RECORDS));
	if (!store)
		return -ENOMEM;
	record = store->records;
	for (i = 0; i < NR_SLOTS; i++) {
		slots[i].record = record++;
		store->tables[i].record = record++;
	}
	store->crash_table.record = record++;
	for_each_possible_cpu(i)
		per_cpu(stackhog_cpu, i).scratch = record++;
	return 0;
}

void records_exit(void)
{
	vfree(store);
}

size_t records_memory(void)
{
	return PAGE_ALIGN(struct_size(store, records, NR_RECORDS));
}

/* A lock's slow path may be traced, so this CPU's hook must be out of action. */
static void write_begin(void)
{
	arch_spin_lock(&lock);
	raw_write_seqcount_begin(&sequence);
}

static void write_end(void)
{
	raw_write_seqcount_end(&sequence);
	arch_spin_unlock(&lock);
}

static void write_begin_task(void)
{
	local_irq_disable();
	raw_cpu_write(stackhog_cpu.busy, true);
	barrier();
	write_begin();
}

static void write_end_task(void)
{
	write_end();
	barrier();
	raw_cpu_write(stackhog_cpu.busy, false);
	local_irq_enable();
}

/* The slot that a record would go to: its name's own, or else the shallowest. */
static struct slot *rival(enum stack_kind type, const union task_name *name)
{
	struct slot *slot, *shallowest = slots;

	if (type == IRQ_STACK)
		return &slots[IRQ_SLOT];
	for (slot = slots; slot < slots + NR_HOGS; slot++) {
		if (slot->depth && task_name_equal(&slot->name, name))
			return slot;
		if (slot->depth < shallowest->depth)
			shallowest = slot;
	}
	return shallowest;
}

unsigned long records_threshold(enum stack_kind type, const union task_name *name)
{
	unsigned long threshold;
	unsigned int start;

	do {
		start = raw_read_seqcount_begin(&sequence);
		threshold = max_t(unsigned long, floors[type], rival(type, name)->depth);
	} while (read_seqcount_retry(&sequence, start));
	return threshold;
}

static void replace_if_deeper(struct slot *slot, struct record **record)
{
	if ((*record)->depth <= slot->depth)
		return;
	slot->depth = (*record)->depth;
	slot->name = (*record)->comm;
	slot->fresh = true;
	swap(slot->record, *record);
}

/* Keep *@record if it is still deep enough, and leave a free one in its place. */
void records_commit(struct record **record)
{
	enum stack_kind type = (*record)->stack;

	write_begin();
	if ((*record)->depth > floors[type])
		replace_if_deeper(rival(type, &(*record)->comm), record);
	write_end();
}

void records_commit_exited(struct record **record)
{
	write_begin();
	replace_if_deeper(&slots[EXITED_SLOT], record);
	write_end();
}

#define for_each_slot_of(i, type) \
	for (i = (type) == IRQ_STACK ? IRQ_SLOT : 0; i < IRQ_SLOT + ((type) == IRQ_STACK); i++)

unsigned long records_floor(enum stack_kind type)
{
	return floors[type];
}

unsigned long records_maximum(enum stack_kind type)
{
	unsigned long maximum = floors[type];
	unsigned int i;

	for_each_slot_of(i, type)
		maximum = max_t(unsigned long, maximum, READ_ONCE(slots[i].depth));
	return maximum;
}

/* The caller then closes the windows. Before records_init() this only sets the floor. */
void records_forget(enum stack_kind type, unsigned long floor)
{
	unsigned int i;

	write_begin_task();
	floors[type] = floor;
	for_each_slot_of(i, type) {
		slots[i].depth = 0;
		slots[i].fresh = false;
		if (store)
			store->tables[i].resolved = false;
	}
	write_end_task();
}

/* Bring all tables up to one moment. */
void records_settle(void)
{
	unsigned long fresh = 0;
	unsigned int i;

	write_begin_task();
	for (i = 0; i < NR_SLOTS; i++) {
		if (!slots[i].fresh)
			continue;
		swap(slots[i].record, store->tables[i].record);
		store->tables[i].resolved = false;
		slots[i].fresh = false;
		fresh |= BIT(i);
	}
	write_end_task();

	for_each_set_bit(i, &fresh, NR_SLOTS) {
		resolve(&store->tables[i]);
		cond_resched();
	}
}

/* As of the last records_settle(). NULL if empty. */
struct table *records_table(unsigned int slot)
{
	return store->tables[slot].resolved ? &store->tables[slot] : NULL;
}

/* Deepest first. Returns how many. */
unsigned int records_hogs(struct table *hogs[NR_HOGS])
{
	unsigned int slot, i, count = 0;

	for (slot = 0; slot < NR_HOGS; slot++) {
		struct table *table = records_table(slot);

		if (!table)
			continue;
		for (i = count++; i && hogs[i - 1]->record->depth < table->record->depth; i--)
			hogs[i] = hogs[i - 1];
		hogs[i] = table;
	}
	return count;
}

/*
 * The record with the least headroom, or NULL. No lock is taken, since the
 * crash may have been under it. For one caller at a time.
 */
struct table *records_fullest(void)
{
	struct table *table = NULL;
	struct record *fullest = NULL;
	unsigned int i;

	for (i = 0; i <= IRQ_SLOT; i++) {
		bool fresh = READ_ONCE(slots[i].fresh);
		struct record *record = fresh ? slots[i].record : store->tables[i].record;

		if ((!fresh && !records_table(i)) ||
		    (fullest && fullest->headroom <= record->headroom))
			continue;
		fullest = record;
		table = fresh ? &store->crash_table : &store->tables[i];
	}
	if (table == &store->crash_table) {
		memcpy(table->record, fullest, sizeof(*fullest));
		resolve(table);
	}
	return table;
}
