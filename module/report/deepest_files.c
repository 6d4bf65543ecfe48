// SPDX-License-Identifier: GPL-2.0
/*
 * The contents of stack_trace, irq_stack_trace and hogs.
 *
 * Context: process, without the mutex.
 */

#include <linux/sort.h>

#include "capture/deepest.h"
#include "report/deepest_files.h"
#include "resolve/tables.h"

/* Of two records that are equally deep, the earlier comes first. */
static int deepest_first(const void *left, const void *right)
{
	const struct origin *a = &((const struct shown *)left)->table->origin;
	const struct origin *b = &((const struct shown *)right)->table->origin;

	return (int)b->depth - (int)a->depth ?: (a->time > b->time) - (a->time < b->time);
}

static int snapshot_slots(struct snapshot *snapshot, unsigned int first, unsigned int count)
{
	int err = snapshot_tables(snapshot, count);

	if (err)
		return err;
	stackhog_lock();
	err = tables_update(deepest);
	while (count--)
		snapshot_add_table(snapshot, slot_table(&deepest->slots[first++]));
	stackhog_unlock();
	sort(snapshot->tables, snapshot->nr_tables, sizeof(*snapshot->tables), deepest_first, NULL);
	return err;
}

int snapshot_hogs(struct snapshot *snapshot)
{
	return snapshot_slots(snapshot, 0, NR_HOGS);
}

int snapshot_stack_trace(struct snapshot *snapshot)
{
	int err = snapshot_hogs(snapshot);

	while (snapshot->nr_tables > 1)
		table_put(snapshot->tables[--snapshot->nr_tables].table);
	return err;
}

int snapshot_irq_stack_trace(struct snapshot *snapshot)
{
	return snapshot_slots(snapshot, IRQ_SLOT, 1);
}
