// SPDX-License-Identifier: GPL-2.0
/* The text, boxes and lines that a picture is made of. */
#include "util/printable.h"
#include "write/svg/parts.h"

void draw_text(struct picture *pic, double x, double y, const char *attributes,
	       const char *text)
{
	fprintf(pic->out, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes,
		xml(text));
}

void draw_caption(struct picture *pic, double x, double y, const char *anchor, const char *text)
{
	draw_text(pic, x, y, pool_printf("fill=\"" GREY "\" font-size=\"11\" text-anchor=\"%s\"",
					 anchor), text);
}

void draw_box(struct picture *pic, double x, double y, double width, double height,
	      const char *colour, const char *tooltip)
{
	fprintf(pic->out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"%s\">",
		x, y, width, height, colour);
	if (tooltip)
		fprintf(pic->out, "<title>%s</title>", xml(tooltip));
	fputs("</rect>\n", pic->out);
}

void draw_path(struct picture *pic, const char *colour, double width, const char *path)
{
	fprintf(pic->out, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.2f\"/>\n",
		path, colour, width);
}
