// SPDX-License-Identifier: GPL-2.0
/* One stack of a call trace, and how much of it is accounted for. */
#include <string.h>

#include "model/oops.h"
#include "util/numbers.h"

const struct field oops_fields[] = {
	FIELD(oops, depth, NUMBER, false),
	FIELD(oops, overflow, BOOL, false),
	FIELD(oops, number, NUMBER, true),
	FIELD(oops, reason, STRING, false),
	FIELD(oops, kernel, STRING, false),
	FIELD(oops, cut, BOOL, false),
	FIELD(oops, pc_row, NUMBER, false),
	{}
};

const struct field oops_frame_fields[] = {
	FIELD(frame, row, NUMBER, false),
	FIELD(frame, depth, NUMBER, false),
	FIELD(frame, size, NUMBER, false),
	FIELD(frame, function, STRING, true),
	FIELD(frame, module, STRING, false),
	FIELD(frame, offset, NUMBER, false),
	FIELD(frame, length, NUMBER, false),
	{}
};

struct record *oopses_add(struct records *oopses)
{
	struct trace list = { .records = oopses->at, .nr_records = oopses->count };
	struct record *record = trace_add_record(&list);

	*oopses = (struct records){ list.records, list.nr_records };
	record->oops = pool_alloc(sizeof(*record->oops));
	record->oops->depth = UNKNOWN;
	record->oops->pc_row = UNKNOWN;
	return record;
}

bool has_overflow(const struct records *oopses)
{
	for (size_t i = 0; i < oopses->count; i++)
		if (oopses->at[i].oops->overflow)
			return true;
	return false;
}

bool oops_is_ordinary(const struct record *record)
{
	return !record->stack || !strcmp(record->stack, STACK_TASK) ||
	       !strcmp(record->stack, STACK_IRQ);
}

void oops_assume_size(struct record *record, long long stack_size)
{
	if (!oops_is_ordinary(record) || record->stack_size != UNKNOWN || stack_size == UNKNOWN)
		return;
	record->stack_size = stack_size;
	if (record->oops->depth == UNKNOWN && record->headroom != UNKNOWN)
		record->oops->depth = stack_size - record->headroom;
}

struct record oops_with_pc(const struct record *record)
{
	struct record copy = *record;

	if (!record->oops->pc)
		return copy;

	copy.frames = pool_alloc(++copy.nr_frames * sizeof(*copy.frames));
	copy.frames[0] = *record->oops->pc;
	for (size_t i = 0; i < record->nr_frames; i++)
		copy.frames[i + 1] = record->frames[i];
	return copy;
}

static void count_frame(struct accounts *accounts, const struct frame *frame)
{
	if (frame->size == UNKNOWN) {
		accounts->unsized++;
	} else {
		accounts->sized++;
		accounts->known += frame->size;
	}
}

struct accounts oops_accounts(const struct record *record)
{
	long long depth = record->oops->depth;
	struct accounts accounts = {};

	if (record->oops->pc)
		count_frame(&accounts, record->oops->pc);
	for (size_t i = 0; i < record->nr_frames; i++)
		count_frame(&accounts, &record->frames[i]);

	accounts.unaccounted = depth == UNKNOWN ? UNKNOWN : depth - accounts.known;
	accounts.least_depth = depth == UNKNOWN ? accounts.known : depth;
	return accounts;
}

struct record oops_as_table(const struct record *record)
{
	struct accounts accounts = oops_accounts(record);
	struct record all = oops_with_pc(record), table = *record;
	long long rest = accounts.unaccounted > 0 ? accounts.unaccounted : 0;
	long long depth = accounts.known + rest;

	table.frames = pool_alloc((accounts.sized + 1) * sizeof(*table.frames));
	table.nr_frames = 0;
	for (const struct frame *frame = all.frames; all.nr_frames--; frame++) {
		if (frame->size == UNKNOWN)
			continue;
		table.frames[table.nr_frames] = *frame;
		table.frames[table.nr_frames++].depth = depth;
		depth -= frame->size;
	}
	if (rest)
		table.frames[table.nr_frames++] = (struct frame){
			.row = MAX_ROWS, .depth = rest, .size = rest, .offset = UNKNOWN,
			.length = UNKNOWN, .function = UNACCOUNTED, .module = UNACCOUNTED,
		};

	/* The program counter's frame is a row now. */
	table.oops = memcpy(pool_alloc(sizeof(*table.oops)), record->oops, sizeof(*table.oops));
	table.oops->pc = NULL;
	return table;
}

struct strings oops_problems(const struct record *record)
{
	struct accounts accounts = oops_accounts(record);
	struct strings list = {};

	if (!record->nr_frames)
		strings_add(&list, "The log has no call trace for this stack, or none of its rows is certain.");
	if (record->oops->cut)
		strings_add(&list, "Rows are missing from the call trace.");
	if (accounts.unaccounted != UNKNOWN && accounts.unaccounted < 0)
		strings_add(&list, pool_printf("The frames add up to %s more than the stack held. Some rows are stale or on another stack, or a binary is from another build.",
					       plural(-accounts.unaccounted, "byte")));
	return list;
}
