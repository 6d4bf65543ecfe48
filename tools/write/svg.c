// SPDX-License-Identifier: GPL-2.0
/*
 * A picture of each record, in two parts. A gauge shows the whole stack, with
 * what is used to scale against the limit. Below it a column magnifies the used
 * part, growing downwards as a stack does, with the biggest frames named.
 */
#include <stdlib.h>
#include <string.h>

#include "model/budget.h"
#include "model/diff.h"
#include "model/gaps.h"
#include "model/groups.h"
#include "model/recursion.h"
#include "util/numbers.h"
#include "util/printable.h"
#include "write/formats.h"
#include "write/sentences.h"

#define WIDTH		880
#define MARGIN		24
#define LINE		18

#define GAUGE_TOP	72
#define GAUGE_WIDTH	(WIDTH - 2 * MARGIN)
#define GAUGE_HEIGHT	30

#define COLUMN_TOP	(GAUGE_TOP + GAUGE_HEIGHT + 62)
#define COLUMN_LEFT	(MARGIN + 48)
#define COLUMN_WIDTH	130
#define COLUMN_RIGHT	(COLUMN_LEFT + COLUMN_WIDTH)
#define LABEL_LEFT	(COLUMN_RIGHT + 46)
#define LEGEND_LEFT	(WIDTH - MARGIN - 200)

#define MOST_LABELS	24
#define MOST_CYCLES	3

#define INK		"#1f2933"
#define GREY		"#66727f"
#define PALE		"#eef1f4"
#define ALARM		"#c62828"
#define KERNEL_COLOUR	"#8fa3b8"
#define OTHERS_COLOUR	"#c9c2b6"
#define MISSING_COLOUR	"#d9dde2"

static const char *const palette[] = {
	"#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7b5ea7", "#b5b52a",
};

struct picture {
	FILE *out;
	/* Modules, in the order that they were given their colours. */
	const char *modules[ARRAY_SIZE(palette)];
	size_t nr_modules;
};

struct panel {
	const struct record *record;
	const char *prefix;	/* of the title */
	long long budget;
	long long used;		/* the greatest depth of any row */
	struct groups modules;
	struct cycles cycles;
	struct label *labels;
	size_t nr_labels;
	int column_height;
};

struct label {
	const struct frame *frame;
	size_t turns;
	double anchor;		/* the middle of the frame */
	double y;
};

static const char *xml(const char *s)
{
	char *escaped = pool_alloc(6 * strlen(s) + 1), *p = escaped;

	for (; *s; s++) {
		if (strchr("<>&\"'", *s))
			p += sprintf(p, "&#%d;", *s);
		else
			*p++ = *s;
	}
	return escaped;
}

static void draw_text(struct picture *pic, double x, double y, const char *attributes,
		      const char *text)
{
	fprintf(pic->out, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes,
		xml(text));
}

static void draw_caption(struct picture *pic, double x, double y, const char *anchor,
			 const char *text)
{
	draw_text(pic, x, y, pool_printf("fill=\"" GREY "\" font-size=\"11\" text-anchor=\"%s\"",
					 anchor), text);
}

static void draw_box(struct picture *pic, double x, double y, double width, double height,
		     const char *colour, const char *tooltip)
{
	fprintf(pic->out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"%s\">",
		x, y, width, height, colour);
	if (tooltip)
		fprintf(pic->out, "<title>%s</title>", xml(tooltip));
	fputs("</rect>\n", pic->out);
}

static void draw_path(struct picture *pic, const char *colour, double width, const char *path)
{
	fprintf(pic->out, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.2f\"/>\n",
		path, colour, width);
}

/* Modules take the next free colour when first seen, and keep it in every panel. */
static const char *module_colour(struct picture *pic, const char *module)
{
	if (!module)
		return KERNEL_COLOUR;
	for (size_t i = 0; i < ARRAY_SIZE(palette); i++) {
		if (i == pic->nr_modules)
			pic->modules[pic->nr_modules++] = module;
		if (!strcmp(pic->modules[i], module))
			return palette[i];
	}
	return OTHERS_COLOUR;
}

/* Where @bytes falls along @length pixels that stand for @whole. */
static double scale(long long bytes, long long whole, int length)
{
	return bytes <= 0 ? 0 : bytes >= whole ? length : (double)bytes * length / whole;
}

static double column_y(const struct panel *panel, long long bytes)
{
	return COLUMN_TOP + scale(bytes, panel->used, panel->column_height);
}

static long long tick_step(long long whole, int most)
{
	long long step = 8;

	while (step * most < whole)
		step *= 2;
	return step;
}

static const char *tooltip(const struct frame *frame)
{
	return pool_printf("%s: %s, at depth %s (row %lld)", symbol_name(frame),
			   plural(frame->size, "byte"), commas(frame->depth), frame->row);
}

static void draw_mark(struct picture *pic, double x, const char *colour)
{
	draw_path(pic, colour, 2, pool_printf("M%.1f %dv%d", x, GAUGE_TOP - 4, GAUGE_HEIGHT + 8));
}

static void draw_gauge(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->record;
	long long whole = record->stack_size > panel->used ? record->stack_size : panel->used;
	long long step = tick_step(whole, 8);
	int bottom = GAUGE_TOP + GAUGE_HEIGHT;
	double x;

	/* The wedge that leads from the used part to its magnified copy. */
	fprintf(pic->out, "<path d=\"M%d %dH%.1fL%d %dH%dz\" fill=\"" PALE "\" opacity=\"0.7\"/>\n",
		MARGIN, bottom, MARGIN + scale(panel->used, whole, GAUGE_WIDTH),
		COLUMN_RIGHT, COLUMN_TOP, COLUMN_LEFT);

	draw_box(pic, MARGIN, GAUGE_TOP, GAUGE_WIDTH, GAUGE_HEIGHT, PALE, NULL);
	draw_box(pic, MARGIN, GAUGE_TOP, scale(panel->used, whole, GAUGE_WIDTH), GAUGE_HEIGHT,
		 MISSING_COLOUR, NULL);
	fputs("<g shape-rendering=\"crispEdges\">\n", pic->out);
	for (size_t i = 0; i < record->nr_frames; i++) {
		const struct frame *frame = &record->frames[i];

		x = scale(frame->depth - frame->size, whole, GAUGE_WIDTH);
		if (frame->size > 0)
			draw_box(pic, MARGIN + x, GAUGE_TOP,
				 scale(frame->depth, whole, GAUGE_WIDTH) - x, GAUGE_HEIGHT,
				 module_colour(pic, frame->module), tooltip(frame));
	}
	fputs("</g>\n", pic->out);

	for (long long bytes = 0; bytes <= whole; bytes += step) {
		x = MARGIN + scale(bytes, whole, GAUGE_WIDTH);
		draw_path(pic, GREY, 1, pool_printf("M%.1f %dv4", x, bottom));
		draw_caption(pic, x, bottom + 17, "middle", commas(bytes));
	}

	if (record->stack_size > 0) {
		x = MARGIN + scale(record->stack_size, whole, GAUGE_WIDTH);
		draw_mark(pic, x, ALARM);
		draw_text(pic, x, GAUGE_TOP - 8,
			  "fill=\"" ALARM "\" font-size=\"11\" text-anchor=\"end\"", "limit");
	} else {
		draw_caption(pic, WIDTH - MARGIN, GAUGE_TOP - 8, "end",
			     "only the used part: --stack-size gives the limit");
	}
	if (panel->budget != UNKNOWN && panel->budget <= whole) {
		x = MARGIN + scale(panel->budget, whole, GAUGE_WIDTH);
		draw_mark(pic, x, INK);
		/* Keep clear of the word "limit". */
		draw_caption(pic, x < WIDTH - MARGIN - 56 ? x : WIDTH - MARGIN - 56, GAUGE_TOP - 8,
			     "middle", "budget");
	}
}

static void draw_column(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->record;
	long long step = tick_step(panel->used, panel->column_height / 40);

	draw_box(pic, COLUMN_LEFT, COLUMN_TOP, COLUMN_WIDTH, panel->column_height, MISSING_COLOUR,
		 NULL);
	for (size_t i = 0; i < record->nr_frames; i++) {
		const struct frame *frame = &record->frames[i];
		double top = column_y(panel, frame->depth - frame->size);
		double height = column_y(panel, frame->depth) - top;
		struct gap gap = gap_after(record, i);
		double above = column_y(panel, frame->depth - frame->size - gap.bytes);

		if (gap.present && top - above > LINE)
			draw_caption(pic, COLUMN_LEFT + COLUMN_WIDTH / 2, (above + top) / 2 + 4,
				     "middle", "rows missing");
		/* Leave a hairline between frames, where they can spare it. */
		if (height > 0)
			draw_box(pic, COLUMN_LEFT, top, COLUMN_WIDTH,
				 height - (height > 6 ? 0.8 : height / 8),
				 module_colour(pic, frame->module), tooltip(frame));
	}

	for (long long bytes = 0; bytes <= panel->used; bytes += step) {
		double y = column_y(panel, bytes);

		draw_path(pic, GREY, 1, pool_printf("M%d %.1fh-4", COLUMN_LEFT, y));
		draw_caption(pic, COLUMN_LEFT - 7, y + 4, "end", commas(bytes));
	}
}

static void draw_labels(struct picture *pic, const struct panel *panel)
{
	for (size_t i = 0; i < panel->nr_labels; i++) {
		const struct label *label = &panel->labels[i];
		const char *name = shorten(label->frame->function, 36);

		if (label->turns > 1)
			name = pool_printf("%s  \u00d7%zu", name, label->turns);
		draw_path(pic, module_colour(pic, label->frame->module), 1,
			  pool_printf("M%d %.1fh10L%d %.1fh6", COLUMN_RIGHT, label->anchor,
				      LABEL_LEFT - 6, label->y));
		draw_text(pic, LABEL_LEFT + 44, label->y + 4,
			  "text-anchor=\"end\" font-weight=\"bold\"", commas(label->frame->size));
		draw_text(pic, LABEL_LEFT + 52, label->y + 4, "", name);
	}
}

/* Returns where the next thing in the legend goes. */
static int draw_modules(struct picture *pic, const struct panel *panel)
{
	int y = COLUMN_TOP + 10;

	for (size_t i = 0; i < panel->modules.count; i++, y += LINE) {
		const struct group *group = &panel->modules.at[i];

		if (i > ARRAY_SIZE(palette)) {
			draw_caption(pic, LEGEND_LEFT + 18, y, "start",
				     pool_printf("and %zu more", panel->modules.count - i));
			return y + LINE;
		}
		draw_box(pic, LEGEND_LEFT, y - 10, 12, 12,
			 module_colour(pic, group->largest->module), group->name);
		draw_text(pic, LEGEND_LEFT + 18, y, "", shorten(group->name, 17));
		draw_text(pic, WIDTH - MARGIN, y, "text-anchor=\"end\"", commas(group->bytes));
	}
	return y;
}

/* Bracket each turn inside the column's edge, and explain it in the legend. */
static void draw_cycles(struct picture *pic, const struct panel *panel, int y)
{
	for (size_t i = 0; i < panel->cycles.count; i++, y += 2 * LINE + 8) {
		const struct cycle *cycle = &panel->cycles.at[i];

		for (size_t turn = 0; turn < cycle->turns; turn++) {
			long long depth = panel->record->frames[cycle->start].depth -
					  cycle->bytes * (long long)turn;
			double top = column_y(panel, depth - cycle->bytes);
			double height = column_y(panel, depth) - top;

			draw_path(pic, INK, 1.5, height < 8 ?
				  pool_printf("M%d %.2fv%.2f", COLUMN_LEFT + 8, top, height) :
				  pool_printf("M%d %.1fh-6v%.1fh6", COLUMN_LEFT + 14, top + 2,
					      height - 4));
		}
		if (i >= MOST_CYCLES)
			continue;
		draw_path(pic, INK, 1.5, pool_printf("M%d %dh-6v26h6", LEGEND_LEFT + 9, y + 4));
		draw_text(pic, LEGEND_LEFT + 18, y + 14, "",
			  pool_printf("recursion, %s", plural(cycle->turns, "turn")));
		draw_caption(pic, LEGEND_LEFT + 18, y + 29, "start",
			     pool_printf("%s, %s a turn", plural(cycle->frames, "frame"),
					 plural(cycle->bytes, "byte")));
	}
}

static int panel_height(const struct panel *panel)
{
	size_t modules = panel->modules.count, cycles = panel->cycles.count;
	int legend = LINE * (modules > ARRAY_SIZE(palette) ? ARRAY_SIZE(palette) + 2 : modules) +
		     (2 * LINE + 8) * (cycles > MOST_CYCLES ? MOST_CYCLES : cycles);

	return COLUMN_TOP + (legend > panel->column_height ? legend : panel->column_height) +
	       2 * LINE;
}

static void draw_panel(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->record;
	const char *details = record_circumstances(record);
	const char *title = pool_printf("%s%s", panel->prefix, record_verdict(record));
	size_t doubts = record_problems(record).count + record->warnings.count;
	int legend_end;

	if (doubts)
		details = pool_printf("%s; %s in the text report", details,
				      plural(doubts, "warning"));
	draw_text(pic, MARGIN, 30, pool_printf("font-size=\"%d\" font-weight=\"bold\"",
					       strlen(title) > 84 ? 12 : 15), shorten(title, 110));
	draw_text(pic, MARGIN, 50, "fill=\"" GREY "\"", shorten(details, 120));

	/* The legend comes first, so that the biggest modules are sure of a colour. */
	legend_end = draw_modules(pic, panel);
	draw_gauge(pic, panel);
	draw_column(pic, panel);
	draw_cycles(pic, panel, legend_end);
	draw_labels(pic, panel);
	draw_caption(pic, COLUMN_LEFT, COLUMN_TOP + panel->column_height + LINE, "start",
		     pool_printf("%s to scale, outermost at the top%s",
				 plural(record->nr_frames, "frame"),
				 panel->nr_labels < record->nr_frames ?
				 "; the biggest are named" : ""));
}

static int by_bytes(const void *left, const void *right)
{
	const struct label *a = left, *b = right;

	return compare_numbers(b->frame->size * b->turns, a->frame->size * a->turns) ?:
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
	const struct record *record = panel->record;
	size_t next = 0;

	for (size_t i = 0; i < record->nr_frames;) {
		struct cycle cycle = { .start = i, .frames = 1, .turns = 1 };

		if (next < panel->cycles.count && panel->cycles.at[next].start == i)
			cycle = panel->cycles.at[next++];
		for (size_t j = 0; j < cycle.frames; j++)
			*append(panel->labels, panel->nr_labels) = (struct label){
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

static struct panel lay_out(const struct record *record, const char *prefix, long long budget)
{
	struct panel panel = {
		.record = record,
		.prefix = prefix,
		.budget = budget,
		.used = 1,
		.modules = groups_by_size(record, BY_MODULE),
		.cycles = find_cycles(record),
	};

	for (size_t i = 0; i < record->nr_frames; i++)
		if (record->frames[i].depth > panel.used)
			panel.used = record->frames[i].depth;
	choose_labels(&panel);
	panel.column_height = 60 + (LINE + 1) * panel.nr_labels;
	place_labels(&panel);
	return panel;
}

static void draw_picture(FILE *out, const struct panel *panels, size_t count)
{
	struct picture pic = { .out = out };
	long long height = count ? 0 : 50, y = 0;

	for (size_t i = 0; i < count; i++)
		height += panel_height(&panels[i]);

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%lld\" viewBox=\"0 0 %d %lld\" %s>\n",
		WIDTH, height, WIDTH, height,
		"font-family=\"DejaVu Sans, Verdana, sans-serif\" font-size=\"12\" fill=\"" INK "\"");
	draw_box(&pic, 0, 0, WIDTH, height, "#ffffff", NULL);
	if (!count)
		draw_text(&pic, MARGIN, 30, "", "No stack was recorded.");

	for (size_t i = 0; i < count; i++) {
		fprintf(out, "<g transform=\"translate(0 %lld)\">\n", y);
		if (i)
			draw_path(&pic, PALE, 2, pool_printf("M0 1h%d", WIDTH));
		draw_panel(&pic, &panels[i]);
		fputs("</g>\n", out);
		y += panel_height(&panels[i]);
	}
	fputs("</svg>\n", out);
}

void print_svg(FILE *out, const struct trace *trace, bool all)
{
	struct panel *panels = NULL;
	size_t count = 0;

	for (size_t i = 0; i < trace->nr_records; i++) {
		const struct record *record = &trace->records[i];

		if (all || !record->hog)
			*append(panels, count) = lay_out(record, "",
							 budget_bytes(&trace->budget, record));
	}
	draw_picture(out, panels, count);
}

void print_diff_svg(FILE *out, const struct comparison *comparison)
{
	struct panel *panels = NULL;
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_pairs; i++) {
		*append(panels, count) = lay_out(comparison->pairs[i].old, "Old: ", UNKNOWN);
		*append(panels, count) = lay_out(comparison->pairs[i].new, "New: ", UNKNOWN);
	}
	draw_picture(out, panels, count);
}
