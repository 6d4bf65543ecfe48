/* SPDX-License-Identifier: GPL-2.0 */
/* Draw stacks. The callers choose which, and what to say about each. */
#ifndef STACKHOG_WRITE_SVG_PICTURE_H
#define STACKHOG_WRITE_SVG_PICTURE_H

#include <stdio.h>

#include "model/trace.h"

struct panel_spec {
	const struct record *record;
	const char *title;
	const char *details;
	long long budget;		/* UNKNOWN if there is none */

	/* The rest may be left out. */
	const struct frame *offset;	/* the frame that holds the random offset */
	const long long *growth;	/* of each row; those that grew are marked */
	size_t rule_rows;		/* a line sets this many innermost rows apart */
	const char *rule_text;
	const char *footnote;
	struct strings listing;		/* lines of text at the bottom */
};

struct panel_specs {
	struct panel_spec *at;
	size_t count;
};

/* @alerts are lines of red text above the panels. */
void draw_picture(FILE *out, struct strings alerts, const struct panel_specs *specs);

#endif
