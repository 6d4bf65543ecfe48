// SPDX-License-Identifier: GPL-2.0
/* Find the rows of a table that are missing or do not add up. */
#include "model/gaps.h"
#include "model/oops.h"
#include "util/numbers.h"

/* In a shorter table, most sizes may be 0 by chance. */
#define LEAST_SUSPECT_ROWS	4

struct gap gap_after(const struct record *record, size_t i)
{
	const struct frame *frame = &record->frames[i];
	struct gap gap = { .rows = UNKNOWN };

	/* A call trace has no running total that could show a gap. */
	if (record->oops)
		return (struct gap){};

	gap.bytes = frame->depth - frame->size;
	if (i + 1 < record->nr_frames) {
		gap.rows = frame[1].row - frame->row - 1;
		gap.bytes -= frame[1].depth;
	} else if (record->entries != UNKNOWN) {
		gap.rows = record->entries - frame->row - 1;
	}
	gap.present = gap.rows == UNKNOWN ? gap.bytes > 0 : gap.rows > 0;
	return gap;
}

bool frame_adds_up(const struct record *record, size_t i)
{
	struct gap gap = gap_after(record, i);

	return gap.present ? gap.bytes >= 0 : !gap.bytes;
}

struct strings frame_flags(const struct record *record, size_t i)
{
	struct strings flags = {};

	if (record->frames[i].size < 0 && record->frames[i].size != UNKNOWN)
		strings_add(&flags, "negative size");
	if (!frame_adds_up(record, i))
		strings_add(&flags, "does not add up");
	return flags;
}

const char *gap_summary(const struct gap *gap)
{
	return pool_printf("%s missing, %s",
			   gap->rows == UNKNOWN ? "rows" : plural(gap->rows, "row"),
			   plural(gap->bytes, "byte"));
}

static void add_row_problems(struct strings *list, const struct record *record, size_t i)
{
	const struct frame *frame = &record->frames[i];
	struct gap gap = gap_after(record, i);
	bool last = i + 1 == record->nr_frames;

	if (frame->size < 0)
		strings_add(list, pool_printf("Row %lld has a negative size, %lld.",
					      frame->row, frame->size));
	if (!frame_adds_up(record, i))
		strings_add(list, pool_printf("Row %lld does not add up: %lld less %lld is not %lld.",
					      frame->row, frame->depth, frame->size,
					      last ? 0 : frame[1].depth));
	if (gap.present)
		strings_add(list, pool_printf("The table %s after row %lld: %s.",
					      last ? "is cut off" : "has a gap", frame->row,
					      gap_summary(&gap)));
}

/* The kernel's tracer gives 0 for each frame whose return address it cannot find. */
static void add_zero_sizes(struct strings *list, const struct record *record)
{
	size_t zeros = 0;

	for (size_t i = 0; i < record->nr_frames; i++)
		zeros += !record->frames[i].size;
	if (record->nr_frames >= LEAST_SUSPECT_ROWS && 2 * zeros > record->nr_frames)
		strings_add(list, pool_printf("%s of the %s sizes are 0, so the sizes cannot be trusted: those frames' bytes were put down to other rows. The total still holds.",
					      commas(zeros), commas(record->nr_frames)));
}

static struct strings table_problems(const struct record *record)
{
	long long first = record->frames[0].row;
	long long rows = record->frames[record->nr_frames - 1].row + 1;
	struct strings list = {};

	if (first)
		strings_add(&list, pool_printf("The table starts at row %lld: deeper rows are missing.",
					       first));
	add_zero_sizes(&list, record);
	for (size_t i = 0; i < record->nr_frames; i++)
		add_row_problems(&list, record, i);
	if (record->entries != UNKNOWN && record->entries < rows)
		strings_add(&list, pool_printf("The header counts %s, but the table has %s.",
					       plural(record->entries, "row"), commas(rows)));
	return list;
}

struct strings record_problems(const struct record *record)
{
	return record->oops ? oops_problems(record) : table_problems(record);
}

long long bytes_in_gaps(const struct record *record)
{
	long long bytes = 0;

	for (size_t i = 0; i < record->nr_frames; i++) {
		struct gap gap = gap_after(record, i);

		if (gap.present && gap.bytes > 0)
			bytes += gap.bytes;
	}
	return bytes;
}
