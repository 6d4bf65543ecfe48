/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own functions that stackhog knows by name. All under the mutex. */
#ifndef STACKHOG_LANDMARKS_H
#define STACKHOG_LANDMARKS_H

#include "base/mark.h"
#include "base/patterns.h"
#include "base/symbols.h"

enum landmark_kind { LANDMARK_SYSCALL, LANDMARK_LUCK };

struct landmark {
	struct extent range;
	enum landmark_kind kind;
};

struct join_function {
	const char *name;	/* on this kernel, or the newest name if it has none */
	struct extent range;	/* empty if it has none */
};

struct landmarks {
	struct join_function joins[NR_JOINS];
	unsigned int count;
	struct landmark list[];
};

/* Returns NULL if there is no memory. */
const struct landmarks *landmarks_find(void);
size_t landmarks_memory(void);

/* Once the landmarks have been found. */
enum pattern_state join_state(enum join join);

/* Once nothing else can run. */
void landmarks_free(void);

#endif
