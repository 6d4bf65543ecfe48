/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences that the text, JSON and SVG reports have in common. */
#ifndef STACKHOG_NOTES_H
#define STACKHOG_NOTES_H

#include "analyse.h"

/* Who, how deep, and how much is left. */
const char *record_verdict(const struct record *record);
/* Context, CPU, time and the like. */
const char *record_circumstances(const struct record *record);
/* What is wrong with, or missing from, the table as written. */
struct strings record_problems(const struct record *record);
/* What the records may have failed to see. */
struct strings trace_notes(const struct trace *trace);

const char *cycle_summary(const struct cycle *cycle);
const char *gap_summary(const struct gap *gap);

#endif
