/* SPDX-License-Identifier: GPL-2.0 */
/* What can be worked out from the rows of one record. */
#ifndef STACKHOG_ANALYSE_H
#define STACKHOG_ANALYSE_H

#include "trace.h"

/* The most that CONFIG_RANDOMIZE_KSTACK_OFFSET adds to a system call. */
#define MAX_RANDOM_OFFSET	1024

#define KERNEL_NAME		"(kernel)"

/* The frames of one function, or of one module. */
struct group {
	const char *name;
	const struct frame *largest;
	long long bytes;
	size_t frames;
};

struct groups {
	struct group *at;
	size_t count;
};

enum group_by {
	BY_MODULE,
	BY_SYMBOL,	/* the function as written, with its module */
	BY_FUNCTION,	/* source_name() alone, which survives a rebuild */
};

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

/* "foo" for ".foo" and "foo.isra.0"; NO_SYMBOL for an address. */
const char *source_name(const struct frame *frame);
/* "foo.isra.0 [bar]" */
const char *symbol_name(const struct frame *frame);

/* The groups come in order of name; groups_by_size() puts the biggest first. */
struct groups group_frames(const struct record *record, enum group_by by);
struct groups groups_by_size(const struct record *record, enum group_by by);

struct cycles find_cycles(const struct record *record);

/* The frame that would hold the random system call offset, or NULL. */
const struct frame *syscall_entry(const struct record *record);

/* Rows that are absent between frame @i and the next, or after the last. */
struct gap {
	bool present;
	long long rows;		/* UNKNOWN at the end of a table with no count */
	long long bytes;
};

struct gap gap_after(const struct record *record, size_t i);
bool frame_adds_up(const struct record *record, size_t i);
struct strings frame_flags(const struct record *record, size_t i);

#endif
