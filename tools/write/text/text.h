/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the text reports. */
#ifndef STACKHOG_WRITE_TEXT_TEXT_H
#define STACKHOG_WRITE_TEXT_TEXT_H

#include <stdio.h>

#include "model/budget.h"
#include "util/colour.h"

/* lines.c */
void print_heading(FILE *out, const char *heading);
/* The text is wrapped. */
void print_note(FILE *out, enum colour colour, const char *label, const char *text);
void print_notes(FILE *out, enum colour colour, const char *label, struct strings notes);
/* Say whether @charge is within the budget called @name, if it has a limit. */
void print_limit(FILE *out, const char *name, const struct budget *budget,
		 const struct charge *charge);
const char *place_name(const struct place *place);
/* Add the file and line to the current line, if they are known. */
void print_own_place(FILE *out, const struct source *source);
void print_locals(FILE *out, const struct source *source, const char *function);

/* A line across a table, after this many of its rows. There is none if that is 0. */
struct rule {
	size_t rows;
	const char *text;
};

/* record.c */
void print_doubts(FILE *out, const struct record *record);
/* Show the biggest frames, and the bytes of each module. */
void print_blame(FILE *out, const struct record *record);
void print_table(FILE *out, const struct record *record, bool all, const struct rule *rules,
		 size_t nr_rules);
void print_record(FILE *out, const struct trace *trace, const struct record *record, bool all);
void print_path(FILE *out, const struct record *path, bool all);

/* oopses.c */
/* Return how many stacks were given a verdict. */
size_t print_oops_verdicts(FILE *out, const struct trace *trace, bool all);
/* With @headed, even the first stack has its verdict again above it. */
void print_oopses(FILE *out, const struct trace *trace, bool all, bool headed);

/* selected.c */
void print_selected_verdict(FILE *out, const struct trace *trace);
void print_selected_code(FILE *out, const struct trace *trace, bool all);

/* estimates.c */
void print_estimate_verdict(FILE *out, const struct trace *trace);
void print_estimates(FILE *out, const struct trace *trace, bool all);

#endif
