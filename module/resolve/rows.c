// SPDX-License-Identifier: GPL-2.0
/*
 * Work out the rows of a table from a capture. This needs symbols, so it is not done in the
 * hook. It is done later, but before the symbols of any module in the capture are freed.
 *
 * Context: any. It takes no lock and does not sleep, since a crash uses it too.
 */

#include "arch.h"
#include "base/code_ranges.h"
#include "resolve/resolver.h"

/*
 * Entry @i is the link register of the interrupted function in entry @i - 1. If that
 * function had not yet linked its frame, the walker has skipped its caller, whose address
 * is still in the link register. Add a row for that caller, and return whether one was
 * added.
 */
static bool add_hidden_caller(struct resolver *resolver, unsigned int i)
{
	const struct capture *capture = resolver->capture;
	const struct extent *function = &resolver->symbol.range;
	unsigned long ip = capture->stack_dump_trace[i - 1], link = capture->stack_dump_trace[i];
	unsigned int depth = capture->stack_trace_index[i - 1];
	struct frame_layout layout;

	if (symbol_find(&resolver->symbol, ip) &&
	    frame_at(&kernel_code, function->start, ip, &layout)) {
		if (layout.linked && layout.size)
			return false;
		if (layout.size < depth && !range_holds(function, link) &&
		    (is_return_address(resolver, link) || is_return_hook(resolver, link))) {
			add_row(resolver, ROW_LINK, undo_return_hooks(resolver, link),
				depth - layout.size);
			return true;
		}
	}
	resolver->table.doubts |= DOUBT_UNPLACED;
	return false;
}

static void add_walked_rows(struct resolver *resolver)
{
	const struct capture *capture = resolver->capture;
	unsigned int i;

	for (i = 0; i < capture->nr_frames; i++) {
		unsigned long address = capture->stack_dump_trace[i];

		if (capture->kind[i] != ENTRY_LINK_REGISTER) {
			add_row(resolver, capture->kind[i],
				i ? undo_return_hooks(resolver, address) : address,
				capture->stack_trace_index[i]);
		} else if (i && capture->kind[i - 1] == ENTRY_INTERRUPTED &&
			   add_hidden_caller(resolver, i)) {
			/*
			 * The return address was not saved yet, so the walker may have read
			 * an old one for the same frame. Skip that entry.
			 */
			i += i + 1 < capture->nr_frames &&
			     capture->stack_trace_index[i + 1] ==
			     resolver->rows[resolver->table.nr_rows - 1].depth;
		}
	}
}

/* How far the top of row @i's frame is above where the walker put it, or -1 if unknown. */
static int frame_shift(struct resolver *resolver, unsigned int i)
{
	const struct extent *function = &resolver->symbol.range;
	const struct generated *generated = row_generated(resolver, i);
	struct frame_layout layout;

	if (generated)
		return generated->shift;
	if (!find_row_symbol(resolver, &resolver->symbol, i) ||
	    !frame_during_call(&kernel_code, function->start, function->size, resolver->address[i],
			       &layout))
		return -1;
	return arch_frame_shift(&layout);
}

static void shift_callers(struct resolver *resolver)
{
	unsigned long decoded = 0;
	unsigned int i;
	int shift = -1;

	for (i = 1; i < resolver->table.nr_rows; i++) {
		if (resolver->kind[i] != ROW_FRAME)
			continue;
		if (resolver->address[i - 1] != decoded)
			shift = frame_shift(resolver, i - 1);
		decoded = resolver->address[i - 1];
		if (shift < 0 || shift > resolver->rows[i].depth)
			resolver->table.doubts |= DOUBT_UNPLACED;
		else
			resolver->rows[i].depth -= shift;
	}
}

/*
 * Drop the rows that would have a negative size, or a size of 0 although they have made a
 * call. The table then adds up, even if the walker or the search has made a mistake.
 */
static void drop_impossible_rows(struct resolver *resolver)
{
	struct table *table = &resolver->table;
	unsigned int i, count = table->nr_rows;

	table->nr_rows = min(count, 1U);
	for (i = 1; i < count; i++) {
		unsigned int last = table->nr_rows - 1;
		int depth = resolver->rows[i].depth, size = resolver->rows[last].depth - depth;

		/* Only the code that switched to this stack is at depth 0. */
		if (!depth)
			continue;
		if (size < 0 || (!size && is_returned_to(resolver, last)))
			table->doubts |= DOUBT_UNPLACED;
		else
			add_row(resolver, resolver->kind[i], resolver->address[i], depth);
	}
}

static void add_stale_addresses(struct resolver *resolver)
{
	const struct capture *capture = resolver->capture;
	unsigned int i = capture->nr_frames;

	for_each_clear_bit_from(i, resolver->used, capture->nr_entries) {
		unsigned long address = capture->stack_dump_trace[i];
		enum entry_kind kind = capture->kind[i];

		/*
		 * A saved return address that no row has used means that the others may
		 * have been given to the wrong rows.
		 */
		if ((kind == ENTRY_GRAPH || kind == ENTRY_PROBE) &&
		    capture->origin.stack == TASK_STACK)
			resolver->table.doubts |= DOUBT_RETURN_HOOK;
		if (kind == ENTRY_WORD && !is_tracer_code(address) &&
		    is_return_address(resolver, address) && !is_return_hook(resolver, address))
			add_row(resolver, ROW_STALE, address, capture->stack_trace_index[i]);
	}
}

/*
 * Turn @capture into resolver->table. @orphaned says that a module's code has been freed
 * since the capture was taken, so that no address outside the kernel can be named safely.
 */
void resolve(struct resolver *resolver, const struct capture *capture, bool orphaned)
{
	struct table *table = &resolver->table;

	resolver->capture = capture;
	bitmap_zero(resolver->used, MAX_ENTRIES);
	*table = (struct table){
		.origin = capture->origin,
		.doubts = (capture->guessed ? DOUBT_UNPLACED : 0) | (orphaned ? DOUBT_ORPHANED : 0),
		.rows = resolver->rows,
		.names = resolver->names,
	};

	add_walked_rows(resolver);
	if (ARCH_SHIFTS_FRAMES)
		shift_callers(resolver);
	/* The capture of a watermark has no rows to search on from, but only stale addresses. */
	if (table->nr_rows && !capture->walked)
		search_rows(resolver);
	drop_impossible_rows(resolver);
	add_stale_addresses(resolver);
	name_rows(resolver);
	if (table->doubts & ~DOUBT_NAMES)
		table->approximate = true;
}
