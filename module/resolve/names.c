// SPDX-License-Identifier: GPL-2.0
/*
 * Copy the name of each row into the table as text, so that it can still be printed after
 * its module has been unloaded. Also find and name the tail calls.
 *
 * Context: any, a crash included.
 */

#include "arch.h"
#include "base/code_ranges.h"
#include "base/module_list.h"
#include "resolve/resolver.h"

/* Add a name to the table. Returns its offset there, or 0 if there is no room. */
static __printf(2, 3) u16 add_name(struct resolver *resolver, const char *format, ...)
{
	unsigned int start = resolver->names_used, room = NAME_BYTES - start, length;
	va_list args;

	va_start(args, format);
	length = vsnprintf(resolver->names + start, room, format, args);
	va_end(args);
	if (length >= room)
		return 0;
	resolver->names_used += length + 1;
	return start;
}

/* Add @address as %pS would print it. resolver->symbol must already hold its function. */
static u16 add_location(struct resolver *resolver, unsigned long address)
{
	const struct symbol *symbol = &resolver->symbol;

	return add_name(resolver, symbol->module ? "%s+%#lx/%#lx [%s]" : "%s+%#lx/%#lx",
			symbol->name, address - symbol->range.start, symbol->range.size,
			symbol->module);
}

static void name_row(struct resolver *resolver, unsigned int i)
{
	unsigned long address = resolver->address[i];
	bool returned_to = is_returned_to(resolver, i), named;
	struct table *table = &resolver->table;
	struct row *rows = resolver->rows;
	unsigned int j;

	if (table->doubts & DOUBT_ORPHANED && !range_holds(&kernel_text, address))
		return;
	for (j = i; j--;) {
		if (resolver->address[j] == address && rows[j].location &&
		    returned_to == is_returned_to(resolver, j)) {
			rows[i].location = rows[j].location;
			return;
		}
	}

	named = find_row_symbol(resolver, &resolver->symbol, i);
	if (named)
		rows[i].location = add_location(resolver, address);
	if (resolver->kind[i] == ROW_STALE)
		return;
	if (named && !rows[i].location)
		table->doubts |= DOUBT_NAMES;
	if (modules_misnamed(address - returned_to, named ? &resolver->symbol : NULL))
		table->doubts |= DOUBT_STRIPPED;
}

/* Whether @name is a stub that a call passes through, and not a function in the source. */
static bool is_thunk(const char *name)
{
	return symbol_is_padding(name) || str_has_prefix(name, "__SCT__") || arch_is_thunk(name);
}

/*
 * Row @i + 1 is the caller of row @i. If its call instruction leads to some other function,
 * then that one has since made a tail call, and its name is noted in row @i.
 */
static void name_tail_call(struct resolver *resolver, unsigned int i)
{
	struct symbol *called = &resolver->callee, *running = &resolver->symbol;
	enum row_kind caller = resolver->kind[i + 1];
	unsigned long target;

	/* Generated code may have been freed or replaced since. */
	if (caller == ROW_INTERRUPTED || caller == ROW_GUESSED || row_generated(resolver, i + 1) ||
	    arch_call_before(resolver->address[i + 1], &target) != FLOW_CALL)
		return;
	if (!find_row_symbol(resolver, running, i) || range_holds(&running->range, target))
		return;
	/* A call through a PLT stub tells nothing. Such a stub has no symbol of its own. */
	if (!symbol_starts_at(called, target))
		return;
	if (is_thunk(called->name) || is_thunk(running->name) ||
	    (symbol_is_part_of(running->name, called->name) && strstr(running->name, ".cold")))
		return;
	resolver->rows[i].tail_call = add_name(resolver, "%s", called->name);
}

void name_rows(struct resolver *resolver)
{
	const struct table *table = &resolver->table;
	unsigned int i;

	/* Name the rows first and the stale addresses last, in case the room runs out. */
	resolver->names_used = 1;
	for (i = 0; i < table->nr_rows; i++)
		name_row(resolver, i);
	/* A missing or misnamed row looks just like a tail call, so a table in doubt has none. */
	for (i = 0; !table->doubts && i + 1 < table->nr_rows; i++)
		name_tail_call(resolver, i);
	for (i = 0; i < table->nr_stale; i++)
		name_row(resolver, table->nr_rows + i);
}
