// SPDX-License-Identifier: GPL-2.0
/*
 * Turn what a capture left into rows. This needs symbols, so it is done
 * afterwards, at the latest before a module's symbols go. It takes no lock and
 * does not sleep, since a crash uses it too.
 */

#include "arch.h"
#include "layout.h"
#include "modules.h"
#include "table.h"
#include "text.h"

/* The kind of entry that holds the real address, if this is a return trampoline. */
static enum kind hook_kind(struct table *table, unsigned long address)
{
	const char *name = table->callee.name;

	if (!symbol_find(&table->callee, address) ||
	    address - table->callee.range.start > ARCH_ENTRY_SLACK)
		return DROPPED;
	if (!strcmp(name, "return_to_handler"))
		return RAW_GRAPH;
	if (!strcmp(name, "arch_rethook_trampoline") || !strcmp(name, "__kretprobe_trampoline") ||
	    !strcmp(name, "kretprobe_trampoline"))
		return RAW_PROBE;
	return DROPPED;
}

bool resolve_is_return_hook(struct table *table, unsigned long address)
{
	return hook_kind(table, address) != DROPPED;
}

/*
 * The address that a return trampoline stands for, or 0 if that is out of reach.
 * Rows must come here innermost first. One hook may have taken another's trampoline.
 */
unsigned long resolve_return_hooks(struct table *table, unsigned long address)
{
	struct record *record = table->record;
	enum kind kind;

	while ((kind = hook_kind(table, address)) != DROPPED) {
		u8 *held = memchr(record->kind, kind, record->nr_entries);

		if (!held) {
			table->doubts |= DOUBT_RETURN_HOOK;
			return 0;
		}
		*held = DROPPED;
		address = record->stack_dump_trace[held - record->kind];
	}
	return address;
}

/* Whether @address is in code, and follows a call as far as the architecture can tell. */
bool resolve_is_return_address(struct table *table, unsigned long address)
{
	unsigned long target;
	enum flow flow;

	if (!modules_hold(address) && !range_holds(&text_kernel, address))
		return false;
	flow = arch_call_before(address, &target);
	if (flow == FLOW_ONWARD)
		return false;
	if (modules_hold(address))
		return true;

	/* text_kernel takes in some constants, whose "calls" lead nowhere. */
	if (flow == FLOW_CALL && !(symbol_find(&table->callee, target) &&
				   target - table->callee.range.start <= ARCH_ENTRY_SLACK))
		return false;
	return symbol_find(&table->callee, address) &&
	       (flow != FLOW_UNKNOWN || table->callee.range.start != address);
}

/*
 * Entry @i is the link register of the interrupted function just before it. If
 * that function's frame was not linked, the walker went past its caller.
 */
static void place_link(struct table *table, unsigned int i)
{
	struct record *record = table->record;
	unsigned long ip = record->stack_dump_trace[i - 1];
	unsigned long link = record->stack_dump_trace[i];
	unsigned int depth = record->stack_trace_index[i - 1], next = next_row(record, i);
	struct layout layout;

	record->kind[i] = DROPPED;
	if (!symbol_find(&table->symbol, ip) || !layout_at(&table->symbol.range, ip, &layout)) {
		table->doubts |= DOUBT_UNPLACED;
		return;
	}
	if (layout.linked && layout.size)
		return;
	if (layout.size >= depth || range_holds(&table->symbol.range, link) ||
	    !(resolve_is_return_address(table, link) || resolve_is_return_hook(table, link))) {
		table->doubts |= DOUBT_UNPLACED;
		return;
	}

	record->kind[i] = ROW_LINK;
	record->stack_trace_index[i] = depth - layout.size;
	/* A frame without a saved return address made the walker read an old one. */
	if (next < record->nr_entries && record->stack_trace_index[next] == depth - layout.size)
		record->kind[next] = DROPPED;
}

static void finish_walked_rows(struct table *table)
{
	struct record *record = table->record;
	unsigned int i;

	for (i = 1; i < record->nr_entries; i++)
		if (record->kind[i] == RAW_LINK && record->kind[i - 1] == ROW_INTERRUPTED)
			place_link(table, i);

	for_each_row(i, record)
		if (i)
			record->stack_dump_trace[i] =
				resolve_return_hooks(table, record->stack_dump_trace[i]);

	arch_place_frames(record, &table->symbol);
	if (record->approximate)
		table->doubts |= DOUBT_UNPLACED;
}

/* Whatever went wrong before, depths fall from row to row and end above zero. */
static void count_rows(struct table *table)
{
	struct record *record = table->record;
	unsigned int i, last = 0;

	table->nr_rows = 0;
	for_each_row(i, record) {
		int depth = record->stack_trace_index[i];
		int size = record->stack_trace_index[last] - depth;
		bool may_be_empty = record->kind[last] <= ROW_INTERRUPTED;

		if (i && (depth <= 0 || size < 0 || (!size && !may_be_empty))) {
			record->kind[i] = DROPPED;
			/* At depth 0 is only the code that switched to this stack. */
			if (depth)
				table->doubts |= DOUBT_UNPLACED;
			continue;
		}
		last = i;
		table->nr_rows++;
	}
}

static void sort_leftovers(struct table *table)
{
	struct record *record = table->record;
	unsigned int i;

	for (i = 0; i < record->nr_entries; i++) {
		unsigned long address = record->stack_dump_trace[i];
		enum kind kind = record->kind[i];

		if (is_row(record, i))
			continue;
		/* A hook without a trampoline: the others may have been matched up wrongly. */
		if ((kind == RAW_GRAPH || kind == RAW_PROBE) && record->stack == TASK_STACK)
			table->doubts |= DOUBT_RETURN_HOOK;
		record->kind[i] = kind == RAW_WORD && !text_is_tracer(address) &&
				  resolve_is_return_address(table, address) &&
				  !resolve_is_return_hook(table, address) ? STALE : DROPPED;
	}
}

void resolve(struct table *table)
{
	struct record *record = table->record;

	table->doubts = 0;
	/* A watermark's record has words alone. */
	if (record->nr_entries && record->kind[0] == ROW_ENTERED) {
		finish_walked_rows(table);
		if (!record->walked)
			search_rows(table);
	}
	count_rows(table);
	sort_leftovers(table);
	name_entries(table);
	if (table->doubts & ~DOUBT_NAMES)
		record->approximate = true;
	table->resolved = true;
}
