// SPDX-License-Identifier: GPL-2.0
/* Write down a table's names while its modules are still there to give them. */

#include "arch.h"
#include "modules.h"
#include "table.h"

/* What is called, but is no function of the source. */
static const char *const thunks[] = {
	"__x86_indirect_", "__x86_retpoline_", "__llvm_", "__SCT__", "__cfi_", "__pfx_",
};

static __printf(2, 3) u16 add_name(struct table *table, const char *format, ...)
{
	unsigned int start = table->names_used, room = NAME_BYTES - start, length;
	va_list args;

	va_start(args, format);
	length = vsnprintf(table->names + start, room, format, args);
	va_end(args);
	if (length >= room)
		return 0;
	table->names_used += length + 1;
	return start;
}

/* As %pS would print it. table->symbol is its function. */
static u16 add_location(struct table *table, unsigned long address)
{
	const struct symbol *symbol = &table->symbol;

	return add_name(table, symbol->module ? "%s+%#lx/%#lx [%s]" : "%s+%#lx/%#lx", symbol->name,
			address - symbol->range.start, symbol->range.size, symbol->module);
}

static void name_entry(struct table *table, unsigned int i)
{
	struct record *record = table->record;
	unsigned long address = record->stack_dump_trace[i];
	bool returned_to = record->kind[i] > ROW_INTERRUPTED, named;
	unsigned int j;

	for (j = i; j--;) {
		if (record->stack_dump_trace[j] == address && table->location[j] &&
		    returned_to == (record->kind[j] > ROW_INTERRUPTED)) {
			table->location[i] = table->location[j];
			return;
		}
	}

	named = symbol_of_row(&table->symbol, address, returned_to);
	if (named)
		table->location[i] = add_location(table, address);
	if (!is_row(record, i))
		return;
	if (named && !table->location[i])
		table->doubts |= DOUBT_NAMES;
	if (modules_misnamed(address - returned_to, named ? &table->symbol : NULL))
		table->doubts |= DOUBT_STRIPPED;
}

static bool is_thunk(const char *name)
{
	unsigned int i;

	/* A symbol may go by the alias that it has for position-independent boot code. */
	name += str_has_prefix(name, "__pi_");
	for (i = 0; i < ARRAY_SIZE(thunks); i++)
		if (str_has_prefix(name, thunks[i]))
			return true;
	return strstr(name, "_return_thunk");
}

/*
 * If the call that row @caller made did not go to the function of @row, the
 * row before it, then whatever it did go to has left by a jump.
 */
static void name_tail_call(struct table *table, unsigned int row, unsigned int caller)
{
	const struct record *record = table->record;
	struct symbol *called = &table->callee, *running = &table->symbol;
	unsigned long target;

	if (record->kind[caller] == ROW_INTERRUPTED ||
	    arch_call_before(record->stack_dump_trace[caller], &target) != FLOW_CALL)
		return;
	if (!symbol_of_row(running, record->stack_dump_trace[row],
			   record->kind[row] > ROW_INTERRUPTED) ||
	    range_holds(&running->range, target))
		return;
	/* A PLT stub has no symbol of its own. */
	if (!symbol_find(called, target) || target - called->range.start > ARCH_ENTRY_SLACK)
		return;
	if (is_thunk(called->name) || is_thunk(running->name) ||
	    (symbol_is_part_of(running->name, called->name) && strstr(running->name, ".cold")))
		return;
	table->tail_call[row] = add_name(table, "%s", called->name);
}

void name_entries(struct table *table)
{
	struct record *record = table->record;
	unsigned int i, last = 0;

	table->names_used = 1;
	memset(table->location, 0, record->nr_entries * sizeof(*table->location));
	memset(table->tail_call, 0, record->nr_entries * sizeof(*table->tail_call));

	/* Rows come first, should the room run out. */
	for_each_row(i, record)
		name_entry(table, i);

	/* A row that may be missing or misnamed looks just like a tail call. */
	if (!table->doubts) {
		for_each_row(i, record) {
			if (i && record->kind[i] != ROW_GUESSED)
				name_tail_call(table, last, i);
			last = i;
		}
	}

	for (i = 0; i < record->nr_entries; i++)
		if (record->kind[i] == STALE)
			name_entry(table, i);
}
