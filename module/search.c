// SPDX-License-Identifier: GPL-2.0
/*
 * The generic walker, for stacks that can't be walked: pick the rows out of the
 * words that point into code.
 *
 * Where the architecture can decode a function, its prologue says which word is
 * its return address. Otherwise a word must follow a call, and the best is one
 * whose call leads to the function of the row before.
 */

#include "arch.h"
#include "layout.h"
#include "table.h"
#include "text.h"

/* How far above a frame's bottom its return address is looked for at first. */
#define REACH 4608

struct search {
	struct table *table;
	struct record *record;
	unsigned int row;	/* the last one found */
	unsigned long link;	/* its link register, if known */
	unsigned int link_entry;
};

static unsigned int depth_of(const struct search *search, unsigned int i)
{
	return search->record->stack_trace_index[i];
}

/* The next entry of @kind after @i that lies within or above the last row's frame. */
static unsigned int next_of(const struct search *search, enum kind kind, unsigned int i)
{
	const struct record *record = search->record;

	while (++i < record->nr_entries)
		if (record->kind[i] == kind && depth_of(search, i) <= depth_of(search, search->row))
			return i;
	return 0;
}

#define for_each_word(i, search) \
	for (i = next_of(search, RAW_WORD, (search)->row); i; i = next_of(search, RAW_WORD, i))

static void take(struct search *search, unsigned int i, enum kind kind, unsigned int depth)
{
	struct record *record = search->record;

	record->kind[i] = kind;
	record->stack_trace_index[i] = depth;
	if (kind != ROW_INTERRUPTED)
		record->stack_dump_trace[i] =
			resolve_return_hooks(search->table, record->stack_dump_trace[i]);
	search->row = i;
	search->link_entry = 0;
}

static void expect_link(struct search *search)
{
	unsigned int i = search->row + 1;

	if (i < search->record->nr_entries && search->record->kind[i] == RAW_LINK) {
		search->link_entry = i;
		search->link = search->record->stack_dump_trace[i];
	}
}

/* Exception entry calls its handler with the stack pointer at the saved registers. */
static bool take_saved_regs(struct search *search)
{
	struct record *record = search->record;
	unsigned int i = next_of(search, RAW_REGS, search->row), word;

	if (!i || i + 1 == record->nr_entries || search->link_entry ||
	    depth_of(search, search->row) - depth_of(search, i) > 2 * sizeof(long))
		return false;
	take(search, i, ROW_INTERRUPTED, depth_of(search, i + 1));
	expect_link(search);
	/* The registers are not stale addresses. */
	for (word = i + 2; word < record->nr_entries; word++)
		if (record->kind[word] == RAW_WORD && depth_of(search, word) > depth_of(search, i))
			record->kind[word] = DROPPED;
	return true;
}

/* The last row's frame. Here and in take_by_layout(), table->symbol is its function. */
static bool find_layout(const struct search *search, struct layout *layout)
{
	unsigned long address = search->record->stack_dump_trace[search->row];
	const struct extent *function = &search->table->symbol.range;

	return (search->link_entry ? layout_at(function, address, layout) :
				     layout_of_call(function, address, layout)) &&
	       layout->size < depth_of(search, search->row);
}

static bool take_by_layout(struct search *search, const struct layout *layout)
{
	const struct extent *function = &search->table->symbol.range;
	unsigned int i, top = depth_of(search, search->row) - layout->size;

	if (!layout->linked) {
		if (!text_plausible(search->link) || range_holds(function, search->link))
			return false;
		take(search, search->link_entry, ROW_LINK, top);
		return true;
	}
	for_each_word(i, search) {
		if (depth_of(search, i) < top + layout->link)
			break;
		/* In a frame that grew after its prologue, this is some old word. */
		if (depth_of(search, i) == top + layout->link &&
		    !text_is_tracer(search->record->stack_dump_trace[i])) {
			take(search, i, ROW_FRAME, top);
			return true;
		}
	}
	return false;
}

enum fit { NO_FIT, ANY_CALL, MAY_LEAD_HERE, LEADS_HERE };

static enum fit fit_of(struct search *search, unsigned long address, bool named)
{
	struct table *table = search->table;
	unsigned long target;

	if (search->link_entry && address == search->link)
		return LEADS_HERE;
	if (resolve_is_return_hook(table, address))
		return MAY_LEAD_HERE;
	if (text_is_tracer(address) || !resolve_is_return_address(table, address))
		return NO_FIT;
	if (arch_call_before(address, &target) != FLOW_CALL)
		return MAY_LEAD_HERE;
	if (named && target - table->symbol.range.start <= ARCH_ENTRY_SLACK)
		return LEADS_HERE;
	/* A call to no function's start goes through a stub, to who knows where. */
	return symbol_find(&table->callee, target) &&
	       target - table->callee.range.start <= ARCH_ENTRY_SLACK ? ANY_CALL : MAY_LEAD_HERE;
}

static bool take_best_word(struct search *search, bool named)
{
	const unsigned long *words = search->record->stack_dump_trace;
	unsigned int depth = depth_of(search, search->row), best = 0, i;
	enum fit best_fit = NO_FIT;

	for_each_word(i, search) {
		enum fit fit;

		if (best && depth - depth_of(search, i) > REACH)
			break;
		/* Old copies of a return address lie below the live one, unless it recurses. */
		if (best && words[i] == words[best] && i == best + 1 &&
		    !(named && range_holds(&search->table->symbol.range, words[i]))) {
			best = i;
			continue;
		}
		if (best_fit == LEADS_HERE)
			break;
		fit = fit_of(search, words[i], named);
		if (fit > best_fit) {
			best = i;
			best_fit = fit;
		}
	}

	/* A function that has only just been entered may not have saved its link yet. */
	if (!search->row && search->link_entry &&
	    (!best || words[best] != search->link || depth - depth_of(search, best) > REACH / 2)) {
		take(search, search->link_entry, ROW_LINK, depth);
		return true;
	}
	if (!best || depth_of(search, best) <= sizeof(long))
		return false;
	take(search, best, ROW_GUESSED, depth_of(search, best) - sizeof(long));
	return true;
}

/*
 * Entry code saves a link register too, so registers come before the layout.
 * But under a frame that is too small for them, they are an old exception's.
 */
static bool take_known(struct search *search, bool named)
{
	struct layout layout;

	if (ARCH_WALKS || !named || !find_layout(search, &layout))
		return take_saved_regs(search);
	if (layout.size < sizeof(struct pt_regs))
		return take_by_layout(search, &layout) || take_saved_regs(search);
	return take_saved_regs(search) || take_by_layout(search, &layout);
}

/* Add rows from the last one that the record has up to the top of the stack. */
void search_rows(struct table *table)
{
	struct search search = { .table = table, .record = table->record };
	struct record *record = table->record;
	unsigned int i;

	for_each_row(i, record)
		search.row = i;
	expect_link(&search);

	if (ARCH_WALKS)
		table->doubts |= DOUBT_LOST;
	record->approximate |= !ARCH_EXACT_LAYOUT;

	for (;;) {
		bool named = symbol_of_row(&table->symbol, record->stack_dump_trace[search.row],
					   record->kind[search.row] > ROW_INTERRUPTED);

		if (take_known(&search, named))
			continue;
		if (!take_best_word(&search, named))
			break;
		if (ARCH_EXACT_LAYOUT)
			table->doubts |= DOUBT_UNPLACED;
	}
}
