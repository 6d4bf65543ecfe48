// SPDX-License-Identifier: GPL-2.0
/*
 * Find the rows of a stack that could not be walked, by picking them from the words that
 * point into code. The search goes outwards, from each row to its caller.
 *
 * If the architecture has a decoder, a function's prologue says which word is its return
 * address. Failing that, any word that follows a call instruction may be taken, and the
 * best is one whose call leads to the function of the row before.
 *
 * Context: any, a crash included.
 */

#include "arch.h"
#include "base/code_ranges.h"
#include "resolve/resolver.h"

/* Once there is a candidate, no better one is looked for beyond this many bytes from the row. */
#define NEAR_BYTES 4608

struct search {
	struct resolver *resolver;
	const struct capture *capture;
	/* These describe the last row that was found. resolver->symbol is its function. */
	unsigned int row;
	unsigned int depth;
	unsigned int entry;		/* the search goes on after this one */
	unsigned int link_entry;	/* the entry with its link register, or 0 */
	unsigned long link;
	bool named;
};

static unsigned int depth_of(const struct search *search, unsigned int i)
{
	return search->capture->stack_trace_index[i];
}

/* The next unused entry of @kind after @i that lies in or above the last row's frame, or 0. */
static unsigned int next_of(const struct search *search, enum entry_kind kind, unsigned int i)
{
	while (++i < search->capture->nr_entries)
		if (search->capture->kind[i] == kind && depth_of(search, i) <= search->depth &&
		    !test_bit(i, search->resolver->used))
			return i;
	return 0;
}

#define for_each_word(i, search) \
	for (i = next_of(search, ENTRY_WORD, (search)->entry); i; i = next_of(search, ENTRY_WORD, i))

/* Make the resolver's last row, which came from entry @i, the one whose caller is looked for. */
static void start_at(struct search *search, unsigned int i)
{
	const struct capture *capture = search->capture;
	struct resolver *resolver = search->resolver;

	search->row = resolver->table.nr_rows - 1;
	search->depth = resolver->rows[search->row].depth;
	search->entry = i;
	search->link_entry = 0;
	if (i + 1 < capture->nr_entries && capture->kind[i + 1] == ENTRY_LINK_REGISTER) {
		search->link_entry = i + 1;
		search->link = capture->stack_dump_trace[i + 1];
	}
	search->named = find_row_symbol(resolver, &resolver->symbol, search->row);
}

static void take(struct search *search, unsigned int i, enum row_kind kind, unsigned int depth)
{
	unsigned long address = search->capture->stack_dump_trace[i];
	struct resolver *resolver = search->resolver;

	__set_bit(i, resolver->used);
	add_row(resolver, kind,
		kind == ROW_INTERRUPTED ? address : undo_return_hooks(resolver, address), depth);
	start_at(search, i);
}

/*
 * If the last row is exception entry code, add a row for the function that it interrupted.
 * Entry code calls its handler with the stack pointer at the saved registers.
 */
static bool take_saved_regs(struct search *search)
{
	const struct capture *capture = search->capture;
	unsigned int i = next_of(search, ENTRY_REGS, search->entry), word;

	if (!i || i + 1 == capture->nr_entries || search->link_entry ||
	    search->depth - depth_of(search, i) > 2 * sizeof(long))
		return false;
	take(search, i, ROW_INTERRUPTED, depth_of(search, i + 1));
	/* The words in the saved registers must not be shown as stale addresses. */
	for (word = i + 2; word < capture->nr_entries; word++)
		if (capture->kind[word] == ENTRY_WORD && depth_of(search, word) > search->depth)
			__set_bit(word, search->resolver->used);
	return true;
}

static bool find_layout(const struct search *search, struct frame_layout *layout)
{
	const struct extent *function = &search->resolver->symbol.range;
	unsigned long address = search->resolver->address[search->row];
	bool found;

	if (search->link_entry)
		found = frame_at(&kernel_code, function->start, address, layout);
	else
		found = frame_during_call(&kernel_code, function->start, function->size, address,
					  layout);
	return found && layout->size < search->depth;
}

static bool take_by_layout(struct search *search, const struct frame_layout *layout)
{
	const struct extent *function = &search->resolver->symbol.range;
	unsigned int i, top = search->depth - layout->size;

	if (!layout->linked) {
		if (!may_be_code(search->link) || range_holds(function, search->link))
			return false;
		take(search, search->link_entry, ROW_LINK, top);
		return true;
	}
	for_each_word(i, search) {
		if (depth_of(search, i) < top + layout->link)
			break;
		/*
		 * If the frame grew after its prologue, this word is a stale address, often
		 * one of ftrace's own. Those at least can be rejected.
		 */
		if (depth_of(search, i) == top + layout->link &&
		    !is_tracer_code(search->capture->stack_dump_trace[i])) {
			take(search, i, ROW_FRAME, top);
			return true;
		}
	}
	return false;
}

enum fit { NO_FIT, ANY_CALL, MAY_LEAD_HERE, LEADS_HERE };

static enum fit fit_of(struct search *search, unsigned long address)
{
	struct resolver *resolver = search->resolver;
	unsigned long target;

	if (search->link_entry && address == search->link)
		return LEADS_HERE;
	if (is_return_hook(resolver, address))
		return MAY_LEAD_HERE;
	if (is_tracer_code(address) || !is_return_address(resolver, address))
		return NO_FIT;
	if (arch_call_before(address, &target) != FLOW_CALL)
		return MAY_LEAD_HERE;
	if (search->named && target - resolver->symbol.range.start <= ARCH_ENTRY_SLACK)
		return LEADS_HERE;
	/* A call that leads to no function's start goes to a stub, and from there anywhere. */
	return symbol_starts_at(&resolver->callee, target) ? ANY_CALL : MAY_LEAD_HERE;
}

/* The entry of the word that is most likely the last row's return address, or 0. */
static unsigned int best_word(struct search *search)
{
	const unsigned long *words = search->capture->stack_dump_trace;
	unsigned int depth = search->depth, best = 0, i;
	enum fit best_fit = NO_FIT;

	for_each_word(i, search) {
		enum fit fit;

		if (best && depth - depth_of(search, i) > NEAR_BYTES)
			break;
		/*
		 * Of a run of equal words take the highest, since old copies of a return
		 * address lie below the live one. In recursion they are all live.
		 */
		if (best && words[i] == words[best] && i == best + 1 &&
		    !(search->named && range_holds(&search->resolver->symbol.range, words[i]))) {
			best = i;
			continue;
		}
		if (best_fit == LEADS_HERE)
			break;
		fit = fit_of(search, words[i]);
		if (fit > best_fit) {
			best = i;
			best_fit = fit;
		}
	}
	return best;
}

/*
 * A guessed row was put just above the word that gave its address, as if a return address
 * were the highest word of a frame. Where prologues are exact, its own return address and
 * its prologue tell where it really is, and the rows above it then come out right.
 */
static void place_guessed_row(struct search *search)
{
	struct frame_layout layout;
	unsigned int best, depth;

	if (!search->named || !find_layout(search, &layout) || !layout.linked)
		return;
	best = best_word(search);
	depth = depth_of(search, best) - layout.link + layout.size;
	if (!best || depth > search->depth)
		return;
	search->depth = depth;
	search->resolver->rows[search->row].depth = depth;
}

static bool take_best_word(struct search *search)
{
	const unsigned long *words = search->capture->stack_dump_trace;
	unsigned int depth = search->depth, best = best_word(search);

	/* The traced function may still have its return address only in the link register. */
	if (!search->row && search->link_entry &&
	    (!best || words[best] != search->link ||
	     depth - depth_of(search, best) > NEAR_BYTES / 2)) {
		take(search, search->link_entry, ROW_LINK, depth);
		return true;
	}
	if (!best || depth_of(search, best) <= sizeof(long))
		return false;
	take(search, best, ROW_GUESSED, depth_of(search, best) - sizeof(long));
	if (ARCH_EXACT_LAYOUT)
		place_guessed_row(search);
	return true;
}

/*
 * Add the next row without guessing, from saved registers or from the function's prologue.
 *
 * Exception entry code saves a link register as other functions do, so for a frame that is
 * big enough to hold a pt_regs, saved registers are tried first. In a smaller frame, what
 * looks like saved registers is probably left over from an earlier exception.
 */
static bool take_known(struct search *search)
{
	struct frame_layout layout;

	if (ARCH_WALKS || !search->named || !find_layout(search, &layout))
		return take_saved_regs(search);
	if (layout.size < sizeof(struct pt_regs))
		return take_by_layout(search, &layout) || take_saved_regs(search);
	return take_saved_regs(search) || take_by_layout(search, &layout);
}

/* Add the rows between the last one that the walker found and the top of the stack. */
void search_rows(struct resolver *resolver)
{
	struct search search = { .resolver = resolver, .capture = resolver->capture };
	struct table *table = &resolver->table;

	/* Without a walker, entry 0 is the traced function and entry 1 is its link register. */
	start_at(&search, ARCH_WALKS ? search.capture->nr_frames - 1 : 0);
	if (ARCH_WALKS)
		table->doubts |= DOUBT_LOST;
	table->approximate = !ARCH_EXACT_LAYOUT;

	for (;;) {
		if (take_known(&search))
			continue;
		if (!take_best_word(&search))
			break;
		if (ARCH_EXACT_LAYOUT)
			table->doubts |= DOUBT_UNPLACED;
	}
}
