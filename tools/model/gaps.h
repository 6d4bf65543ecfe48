/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of a table that are missing or do not add up. */
#ifndef STACKHOG_MODEL_GAPS_H
#define STACKHOG_MODEL_GAPS_H

#include "model/trace.h"

/* Rows that are absent between frame @i and the next, or after the last. */
struct gap {
	bool present;
	long long rows;		/* UNKNOWN at the end of a table with no count */
	long long bytes;
};

struct gap gap_after(const struct record *record, size_t i);
long long bytes_in_gaps(const struct record *record);
bool frame_adds_up(const struct record *record, size_t i);
struct strings frame_flags(const struct record *record, size_t i);
const char *gap_summary(const struct gap *gap);

/* Return a sentence for each thing that is wrong with the table as written. */
struct strings record_problems(const struct record *record);

#endif
