// SPDX-License-Identifier: GPL-2.0
/*
 * A panel draws one stack, in two parts. A gauge shows the whole stack, with
 * what is used to scale against the limit. Below it a column magnifies the used
 * part, growing downwards as a stack does, with the biggest frames named.
 */
#include <string.h>

#include "model/gaps.h"
#include "model/oops.h"
#include "util/numbers.h"
#include "util/printable.h"
#include "write/svg/parts.h"

static const char *const palette[NR_COLOURS] = {
	"#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7b5ea7", "#b5b52a",
};

/* Modules take the next free colour when first seen, and keep it in every panel. */
static const char *module_colour(struct picture *pic, const char *module)
{
	if (!module)
		return KERNEL_COLOUR;
	if (!strcmp(module, UNACCOUNTED))
		return MISSING_COLOUR;
	for (size_t i = 0; i < ARRAY_SIZE(palette); i++) {
		if (i == pic->nr_modules)
			pic->modules[pic->nr_modules++] = module;
		if (!strcmp(pic->modules[i], module))
			return palette[i];
	}
	return OTHERS_COLOUR;
}

static long long tick_step(long long whole, int most)
{
	long long step = 8;

	while (step * most < whole)
		step *= 2;
	return step;
}

static const char *frame_fill(struct picture *pic, const struct panel *panel,
			      const struct frame *frame)
{
	return frame == panel->spec.offset ? OFFSET_FILL : module_colour(pic, frame->module);
}

static const char *tooltip(const struct panel *panel, const struct box *box)
{
	const struct frame *frame = &panel->spec.record->frames[box->first];

	if (box->count > 1)
		return pool_printf("%s from %s: %s, at depth %s (row %lld)", plural(box->count, "frame"),
				   symbol_name(frame), plural(box->size, "byte"), commas(frame->depth),
				   frame->row);
	/* An oops's frames are drawn end to end, but their real depths are not known. */
	if (panel->spec.record->oops)
		return pool_printf("%s: %s", symbol_name(frame), plural(frame->size, "byte"));
	return pool_printf("%s%s: %s, at depth %s (row %lld)",
			   frame == panel->spec.offset ? "The random offset, with " : "",
			   symbol_name(frame), plural(frame->size, "byte"), commas(frame->depth),
			   frame->row);
}

static void draw_mark(struct picture *pic, double x, const char *colour)
{
	draw_path(pic, colour, 2, pool_printf("M%.1f %dv%d", x, GAUGE_TOP - 4, GAUGE_HEIGHT + 8));
}

static void draw_gauge(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->spec.record;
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
	for (const struct box *box = panel->boxes; box < panel->boxes + panel->nr_boxes; box++) {
		const struct frame *frame = &record->frames[box->first];
		struct pool_mark mark = pool_mark();

		x = scale(frame->depth - box->size, whole, GAUGE_WIDTH);
		if (box->size > 0)
			draw_box(pic, MARGIN + x, GAUGE_TOP,
				 scale(frame->depth, whole, GAUGE_WIDTH) - x, GAUGE_HEIGHT,
				 frame_fill(pic, panel, frame), tooltip(panel, box));
		pool_rewind(mark);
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
	if (panel->spec.budget != UNKNOWN && panel->spec.budget <= whole) {
		x = MARGIN + scale(panel->spec.budget, whole, GAUGE_WIDTH);
		draw_mark(pic, x, INK);
		/* Keep clear of the word "limit". */
		draw_caption(pic, x < WIDTH - MARGIN - 56 ? x : WIDTH - MARGIN - 56, GAUGE_TOP - 8,
			     "middle", "budget");
	}
}

static void draw_column(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->spec.record;
	long long step = tick_step(panel->used, panel->column_height / 40);

	draw_box(pic, COLUMN_LEFT, COLUMN_TOP, COLUMN_WIDTH, panel->column_height, MISSING_COLOUR,
		 NULL);
	for (const struct box *box = panel->boxes; box < panel->boxes + panel->nr_boxes; box++) {
		const struct frame *frame = &record->frames[box->first];
		struct pool_mark mark = pool_mark();
		double top = column_y(panel, frame->depth - box->size);
		double height = column_y(panel, frame->depth) - top;
		struct gap gap = gap_after(record, box->first + box->count - 1);
		double above = column_y(panel, frame->depth - box->size - gap.bytes);

		if (gap.present && top - above > LINE)
			draw_caption(pic, COLUMN_LEFT + COLUMN_WIDTH / 2, (above + top) / 2 + 4,
				     "middle", "rows missing");
		/* Leave a hairline between frames, where they can spare it. */
		if (height > 0)
			draw_box(pic, COLUMN_LEFT, top, COLUMN_WIDTH,
				 height - (height > 6 ? 0.8 : height / 8),
				 frame_fill(pic, panel, frame), tooltip(panel, box));
		if (growth_of(panel, box->first) > 0)
			draw_path(pic, ALARM, 2.5, pool_printf("M%d %.2fh%dv%.2fh-%dz", COLUMN_LEFT,
							       top, COLUMN_WIDTH, height,
							       COLUMN_WIDTH));
		pool_rewind(mark);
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

		if (label->frame == panel->spec.offset)
			name = pool_printf("random offset, in %s", shorten(name, 20));
		if (label->growth > 0)
			name = pool_printf("%s  %s", name, signed_commas(label->growth));
		if (label->turns > 1)
			name = pool_printf("%s  \u00d7%zu", name, label->turns);
		draw_path(pic, module_colour(pic, label->frame->module), 1,
			  pool_printf("M%d %.1fh10L%d %.1fh6", COLUMN_RIGHT, label->anchor,
				      LABEL_LEFT - 6, label->y));
		draw_text(pic, LABEL_LEFT + 44, label->y + 4,
			  "text-anchor=\"end\" font-weight=\"bold\"", commas(label->frame->size));
		draw_text(pic, LABEL_LEFT + 52, label->y + 4,
			  label->growth > 0 ? "fill=\"" ALARM "\"" : "", name);
	}
}

/* Returns where the next thing in the legend goes. */
static int draw_modules(struct picture *pic, const struct panel *panel)
{
	const struct frame *offset = panel->spec.offset;
	int y = COLUMN_TOP + 10;

	if (offset) {
		draw_box(pic, LEGEND_LEFT, y - 10, 12, 12, OFFSET_FILL, NULL);
		draw_text(pic, LEGEND_LEFT + 18, y, "", "random offset");
		draw_text(pic, WIDTH - MARGIN, y, "text-anchor=\"end\"",
			  pool_printf("\u2264 %s", commas(offset->size)));
		y += LINE;
	}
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
		draw_text(pic, WIDTH - MARGIN, y, "text-anchor=\"end\"",
			  commas(group->bytes - (offset && !group->largest->module ?
						 offset->size : 0)));
	}
	return y;
}

/* Bracket each turn inside the column's edge, and explain it in the legend. */
static void draw_cycles(struct picture *pic, const struct panel *panel, int y)
{
	for (size_t i = 0; i < panel->cycles.count; i++, y += 2 * LINE + 8) {
		const struct cycle *cycle = &panel->cycles.at[i];
		/* Turns that are too many to tell apart share one bracket. */
		size_t step = cycle->turns > MOST_BOXES ? cycle->turns : 1;

		for (size_t turn = 0; turn < cycle->turns; turn += step) {
			long long depth = panel->spec.record->frames[cycle->start].depth -
					  cycle->bytes * (long long)turn;
			double top = column_y(panel, depth - cycle->bytes * (long long)step);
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

static void draw_rule(struct picture *pic, const struct panel *panel)
{
	const struct frame *frame = &panel->spec.record->frames[panel->spec.rule_rows - 1];
	double y = column_y(panel, frame->depth - frame->size);

	draw_path(pic, INK, 2.5, pool_printf("M%d %.1fh%d", COLUMN_LEFT, y, COLUMN_WIDTH + 8));
	draw_text(pic, COLUMN_RIGHT - 4, y + 13, "font-size=\"11\" text-anchor=\"end\"",
		  panel->spec.rule_text);
}

void draw_panel(struct picture *pic, const struct panel *panel)
{
	const struct record *record = panel->spec.record;
	const char *details = panel->spec.details, *title = panel->spec.title;
	size_t doubts = record->oops ? 0 : record_problems(record).count + record->warnings.count;
	int legend_end;

	if (doubts)
		details = pool_printf("%s; %s in the text report", details,
				      plural(doubts, "warning"));
	draw_text(pic, MARGIN, 30, pool_printf("font-size=\"%d\" font-weight=\"bold\"",
					       strlen(title) > 84 ? 12 : 15), shorten(title, 110));
	draw_text(pic, MARGIN, 50, "fill=\"" GREY "\"", shorten(details, 120));

	for (size_t i = 0; i < panel->spec.listing.count; i++)
		draw_text(pic, MARGIN, panel_height(panel) - LINE * (panel->spec.listing.count - i),
			  "font-family=\"monospace\" font-size=\"11\" xml:space=\"preserve\"",
			  shorten(panel->spec.listing.at[i], 124));
	if (!record->nr_frames)
		return;

	/* The legend comes first, so that the biggest modules are sure of a colour. */
	legend_end = draw_modules(pic, panel);
	draw_gauge(pic, panel);
	draw_column(pic, panel);
	draw_cycles(pic, panel, legend_end);
	draw_labels(pic, panel);
	if (panel->spec.rule_rows)
		draw_rule(pic, panel);
	if (panel->spec.footnote)
		draw_caption(pic, MARGIN, panel_height(panel) - LINE, "start",
			     panel->spec.footnote);
	draw_caption(pic, COLUMN_LEFT, COLUMN_TOP + panel->column_height + LINE, "start",
		     pool_printf("%s to scale, outermost at the top%s",
				 plural(record->nr_frames, "frame"),
				 panel->nr_labels < record->nr_frames ?
				 "; the biggest are named" : ""));
}
