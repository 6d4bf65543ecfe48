/* SPDX-License-Identifier: GPL-2.0 */
/* The runs of frames that repeat in a record. */
#ifndef STACKHOG_MODEL_RECURSION_H
#define STACKHOG_MODEL_RECURSION_H

#include "model/trace.h"

/* @turns repeats of @frames frames, starting at index @start. */
struct cycle {
	size_t start;
	size_t frames;
	size_t turns;
	long long bytes;	/* in one turn */
};

struct cycles {
	struct cycle *at;
	size_t count;
};

struct cycles find_cycles(const struct record *record);

#endif
