// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit Arm: find an address in the unwind tables. The kernel's own unwinder is exported,
 * but it takes a lock that the traced code may hold, and it prints when it loses its way.
 *
 * Context: the CPU is claimed, but for arch_init().
 */

#include <linux/rculist.h>
#include <linux/sched/task.h>

#include "arch.h"
#include "tables.h"
#include "unwind.h"

#if ARCH_WALKS

/* Even the smallest kernel has more entries than this, and no other data looks like so many. */
#define LEAST_ENTRIES 1024

static struct exidx_table kernel_table __read_mostly;

/* The address that @entry stands for, or 0 if this is no entry. */
static unsigned long __init address_of(const struct unwind_idx *entry)
{
	unsigned long word = stack_word((unsigned long)entry);

	return word & EXIDX_INLINE ? 0 : (unsigned long)entry + sign_extend32(word, 30);
}

/*
 * The kernel's table has no exported name. It lies between the read-only data and the
 * writable data, and is known by its long run of rising addresses.
 */
void __init arch_init(const struct extent *text)
{
	const struct unwind_idx *start = (void *)ALIGN(text->start + text->size, sizeof(*start));
	const struct unwind_idx *limit = (void *)&init_task, *stop;

	for (; start < limit; start = stop) {
		stop = start + 1;
		if (!range_holds(text, address_of(start)))
			continue;
		while (stop < limit && address_of(stop) >= address_of(stop - 1))
			stop++;
		if (stop - start < LEAST_ENTRIES ||
		    !range_holds(text, address_of(start + LEAST_ENTRIES - 1)))
			continue;
		kernel_table = (struct exidx_table){
			{ address_of(start), address_of(stop - 1) - address_of(start) + 1 },
			start, stop,
		};
		return;
	}
	pr_warn("the kernel's unwind table was not found, so sizes are approximate\n");
}

/*
 * The kernel frees the table for a module's init text without waiting for readers. So each
 * one is copied with care, and believed only if it points into the module.
 */
static bool find_in_module(struct exidx_table *found, const struct module *module,
			   unsigned long address)
{
	const struct list_head *head = &module->arch.unwind_list, *node = READ_ONCE(head->next);
	struct unwind_table table;

	for (; node != head; node = table.mod_list.next) {
		if (copy_from_kernel_nofault(&table, list_entry(node, typeof(table), mod_list),
					     sizeof(table)) ||
		    !within_module((unsigned long)table.start, module))
			return false;
		if (address < table.begin_addr || address >= table.end_addr)
			continue;
		*found = (struct exidx_table){
			{ table.begin_addr, table.end_addr - table.begin_addr },
			table.start, table.stop,
		};
		return true;
	}
	return false;
}

/* Our module is on the kernel's list of them, whose head alone is in the linear map. */
static bool find_in_modules(struct exidx_table *found, unsigned long address)
{
	struct list_head *node = &THIS_MODULE->list;

	do {
		const struct module *module = list_entry(node, struct module, list);

		if (!virt_addr_valid(node) && READ_ONCE(module->state) != MODULE_STATE_UNFORMED &&
		    within_module(address, module))
			return find_in_module(found, module, address);
		node = rcu_dereference_raw(list_next_rcu(node));
	} while (node != &THIS_MODULE->list);
	return false;
}

const struct unwind_idx *exidx_find(struct exidx_table *recent, unsigned long address)
{
	const struct unwind_idx *low, *high;
	const struct exidx_table *table = recent;

	if (range_holds(&kernel_table.text, address))
		table = &kernel_table;
	else if (!range_holds(&recent->text, address) && !find_in_modules(recent, address))
		return NULL;

	for (low = table->start, high = table->stop; low < high;) {
		const struct unwind_idx *middle = low + (high - low) / 2;

		if (exidx_follow(&middle->addr_offset) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low == table->start ? NULL : low - 1;
}

#endif
