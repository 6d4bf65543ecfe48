// SPDX-License-Identifier: GPL-2.0
/*
 * Infer the rows that somebody cut out of a recursion. A gap is filled only if
 * a whole turn stands beside it, the row on its other side is the one that the
 * turn predicts, and the predicted sizes add up to exactly the gap's bytes.
 */
#include "model/elision.h"
#include "model/gaps.h"
#include "model/recursion.h"

/* No stack holds more frames than this, and it bounds the work for a made-up gap. */
#define MAX_INFERRED	4096

/* The rows from index @start to @start + @frames, which repeat. */
struct turn {
	const struct frame *start;
	long long frames;
};

static const struct frame *predict(const struct turn *turn, long long row)
{
	long long place = (row - turn->start->row) % turn->frames;

	return turn->start + (place < 0 ? place + turn->frames : place);
}

static bool is_predicted(const struct turn *turn, const struct frame *frame)
{
	return same_frame(predict(turn, frame->row), frame);
}

/* The gap lies after @before. */
static bool explains(const struct turn *turn, const struct frame *before, const struct gap *gap)
{
	long long bytes = 0;

	if (turn->start[turn->frames - 1].row - turn->start->row != turn->frames - 1 ||
	    !is_predicted(turn, before) || !is_predicted(turn, before + 1))
		return false;

	/* Each row of the turn recurs as often as the gap has room for it. */
	for (long long i = 0; i < turn->frames && i < gap->rows; i++)
		bytes += predict(turn, before->row + 1 + i)->size *
			 ((gap->rows - i + turn->frames - 1) / turn->frames);
	return bytes == gap->bytes;
}

static bool find_turn(const struct record *record, size_t i, const struct gap *gap,
		      struct turn *turn)
{
	const struct frame *before = &record->frames[i];

	for (size_t frames = 1; frames <= MAX_TURN; frames++) {
		if (frames <= i + 1) {
			*turn = (struct turn){ before + 1 - frames, frames };
			if (explains(turn, before, gap))
				return true;
		}
		if (frames < record->nr_frames - i) {
			*turn = (struct turn){ before + 1, frames };
			if (explains(turn, before, gap))
				return true;
		}
	}
	return false;
}

static void add_inferred(struct record *filled, const struct turn *turn, long long rows)
{
	while (rows--) {
		struct frame last = filled->frames[filled->nr_frames - 1];
		struct frame *frame = append(filled->frames, filled->nr_frames);

		*frame = *predict(turn, last.row + 1);
		frame->row = last.row + 1;
		frame->depth = last.depth - last.size;
		frame->stale = (struct strings){};
		frame->inferred = true;
	}
}

static void copy_rows(struct record *to, const struct record *from, size_t *copied, size_t end)
{
	while (*copied < end)
		*append(to->frames, to->nr_frames) = from->frames[(*copied)++];
}

const struct record *fill_elisions(const struct record *record)
{
	struct record filled = *record, *result;
	long long room = MAX_INFERRED;
	size_t copied = 0;

	filled.frames = NULL;
	filled.nr_frames = 0;
	for (size_t i = 0; i + 1 < record->nr_frames; i++) {
		struct gap gap = gap_after(record, i);
		struct turn turn;

		if (!gap.present || gap.rows > room || !find_turn(record, i, &gap, &turn))
			continue;
		copy_rows(&filled, record, &copied, i + 1);
		add_inferred(&filled, &turn, gap.rows);
		room -= gap.rows;
	}
	if (!copied)
		return record;

	copy_rows(&filled, record, &copied, record->nr_frames);
	result = pool_alloc(sizeof(*result));
	*result = filled;
	return result;
}
