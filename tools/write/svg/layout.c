// SPDX-License-Identifier: GPL-2.0
/* Decide which frames of a panel are named, and where everything goes. */
#include "write/svg/parts.h"

double scale(long long bytes, long long whole, int length)
{
	return bytes <= 0 ? 0 : bytes >= whole ? length : (double)bytes * length / whole;
}

double column_y(const struct panel *panel, long long bytes)
{
	return COLUMN_TOP + scale(bytes, panel->used, panel->column_height);
}

static int drawing_height(const struct panel *panel)
{
	size_t modules = panel->modules.count, cycles = panel->cycles.count;
	int legend = LINE * (modules > NR_COLOURS ? NR_COLOURS + 2 : modules) +
		     (panel->spec.offset ? LINE : 0) +
		     (2 * LINE + 8) * (cycles > MOST_CYCLES ? MOST_CYCLES : cycles);

	return COLUMN_TOP + (legend > panel->column_height ? legend : panel->column_height) +
	       2 * LINE + (panel->spec.footnote ? LINE : 0);
}

int panel_height(const struct panel *panel)
{
	int listing = panel->spec.listing.count ? LINE * (panel->spec.listing.count + 1) : 0;

	return (panel->spec.record->nr_frames ? drawing_height(panel) : GAUGE_TOP) + listing;
}

/* Each frame of a real stack gets its own box. Only a far longer table has them shared. */
static void choose_boxes(struct panel *panel)
{
	const struct record *record = panel->spec.record;
	long long least = record->nr_frames > MOST_BOXES ? panel->used / MOST_BOXES : LLONG_MIN;
	struct box *box = NULL;

	for (size_t i = 0; i < record->nr_frames; i++) {
		const struct frame *frame = &record->frames[i];

		if (!box || box->size >= least || frame->size >= least ||
		    frame->row != frame[-1].row + 1) {
			box = append(panel->boxes, panel->nr_boxes);
			box->first = i;
		}
		box->count++;
		box->size += frame->size;
	}
}

static int by_bytes(const void *left, const void *right)
{
	const struct label *a = left, *b = right;

	return compare_numbers(b->growth, a->growth) ?:
	       compare_numbers(b->frame->size * b->turns, a->frame->size * a->turns) ?:
	       compare_numbers(a->frame->row, b->frame->row);
}

static int outermost_first(const void *left, const void *right)
{
	const struct label *a = left, *b = right;

	return compare_numbers(b->frame->row, a->frame->row);
}

/* A frame that recurs is named once, in the middle turn. */
static void choose_labels(struct panel *panel)
{
	const struct record *record = panel->spec.record;
	size_t next = 0;

	for (size_t i = 0; i < record->nr_frames;) {
		struct cycle cycle = { .start = i, .frames = 1, .turns = 1 };

		if (next < panel->cycles.count && panel->cycles.at[next].start == i)
			cycle = panel->cycles.at[next++];
		for (size_t j = 0; j < cycle.frames; j++)
			*append(panel->labels, panel->nr_labels) = (struct label){
				.growth = growth_of(panel, i + j),
				.frame = &record->frames[i + cycle.turns / 2 * cycle.frames + j],
				.turns = cycle.turns,
			};
		i += cycle.frames * cycle.turns;
	}

	sort(panel->labels, panel->nr_labels, sizeof(*panel->labels), by_bytes);
	if (panel->nr_labels > MOST_LABELS)
		panel->nr_labels = MOST_LABELS;
	sort(panel->labels, panel->nr_labels, sizeof(*panel->labels), outermost_first);
}

/*
 * Keep labels a line apart and near their frames: take the mean of pushing
 * each crowd downwards and pushing it upwards, within the column.
 */
static void place_labels(struct panel *panel)
{
	double first = COLUMN_TOP + 4, last = COLUMN_TOP + panel->column_height - 4;
	double down[MOST_LABELS], up = last + LINE;
	size_t n = panel->nr_labels;

	for (size_t i = 0; i < n; i++) {
		struct label *label = &panel->labels[i];
		double least = first + i * LINE, most = last - (n - 1 - i) * LINE;

		label->anchor = (column_y(panel, label->frame->depth) +
				 column_y(panel, label->frame->depth - label->frame->size)) / 2;
		label->y = label->anchor < least ? least : label->anchor > most ? most :
			   label->anchor;
		down[i] = i && label->y < down[i - 1] + LINE ? down[i - 1] + LINE : label->y;
	}
	for (size_t i = n; i--;) {
		up = panel->labels[i].y > up - LINE ? up - LINE : panel->labels[i].y;
		panel->labels[i].y = (down[i] + up) / 2;
	}
}

struct panel lay_out(const struct panel_spec *spec)
{
	const struct record *record = spec->record;
	struct panel panel = {
		.spec = *spec,
		.used = 1,
		.modules = groups_by_size(record, BY_MODULE),
		.cycles = find_cycles(record),
	};

	for (size_t i = 0; i < record->nr_frames; i++)
		if (record->frames[i].depth > panel.used)
			panel.used = record->frames[i].depth;
	choose_boxes(&panel);
	choose_labels(&panel);
	panel.column_height = 60 + (LINE + 1) * panel.nr_labels;
	place_labels(&panel);
	return panel;
}
