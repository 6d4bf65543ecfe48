/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every reader produces and every printer takes.
 *
 * Readers pass each string through printable() and keep each number within
 * MAX_NUMBER, so printers can emit the first and add up the second freely.
 * What the input does not say is NULL or UNKNOWN.
 */
#ifndef STACKHOG_MODEL_TRACE_H
#define STACKHOG_MODEL_TRACE_H

#include <limits.h>

#include "util/order.h"
#include "util/pool.h"

/* Raise this only for a change to the JSON that older readers would misread. */
#define SAVED_VERSION	1

#define UNKNOWN		LLONG_MIN

#define MAX_ROWS	250000
#define MAX_NUMBER	99999999999LL

#define NO_SYMBOL	"(unknown)"

/* A place in the source. */
struct place {
	const char *function;
	const char *file;
	long long line;
};

/* A variable that lives in a frame. */
struct local {
	const char *name;
	const char *type;
	const char *function;	/* that declares it: the frame's, or one inlined */
	long long size;
};

struct frame {
	long long row;		/* as numbered in the table: rises, with gaps */
	long long depth;
	long long size;
	const char *function;	/* as written, so possibly a bare address */
	const char *module;
	long long offset;
	long long length;
	struct strings stale;

	/* From debug information. */
	struct place *places;	/* innermost first; all but the last are inlined */
	size_t nr_places;
	struct local *locals;	/* largest first */
	size_t nr_locals;
};

struct tail_call {
	const char *function;
	long long row;
};

struct record {
	struct frame *frames;	/* innermost first; never empty */
	size_t nr_frames;
	long long entries;	/* what the header promised */
	bool hog;		/* the deepest of its task, but not of all tasks */

	const char *comm;
	long long pid;
	long long cpu;
	const char *stack;
	const char *context;
	const char *time;
	long long stack_size;
	long long headroom;
	const char *sizes;
	struct tail_call *tail_calls;
	size_t nr_tail_calls;
	struct strings warnings;
};

struct watermark {
	long long used;
	long long stack_size;
	long long pid;
	const char *comm;
	bool exited;
};

struct counter {
	const char *name;
	long long count;
};

struct budget {
	const char *text;	/* as given; NULL if there is no budget */
	long long amount;	/* bytes, or hundredths of a percent */
	bool relative;
};

struct trace {
	struct record *records;
	size_t nr_records;
	struct watermark *watermarks;
	size_t nr_watermarks;
	struct counter *missed;
	size_t nr_missed;

	/* How it was taken. */
	const char *kernel;
	const char *through;
	const char *filter;
	struct strings command;
	const char *failure;	/* how the command failed, if it did */
	struct budget budget;
};

/* A scalar member, described for the code that reads and writes it by name. */
struct field {
	const char *key;	/* in JSON; a trailer spells '_' as '-' */
	enum { FIELD_NUMBER, FIELD_STRING, FIELD_BOOL } type;
	size_t offset;
	bool required;
};

#define FIELD(owner, member, kind, needed) {				\
	.key = #member, .type = FIELD_##kind,				\
	.offset = offsetof(struct owner, member), .required = needed }

/* Each ends with an entry that has no key. */
extern const struct field trace_fields[], trailer_fields[], frame_fields[],
	place_fields[], local_fields[], tail_call_fields[], watermark_fields[];

static inline void *field_in(const void *object, const struct field *field)
{
	return (char *)object + field->offset;
}

struct record *trace_add_record(struct trace *trace);

static inline long long record_depth(const struct record *record)
{
	return record->frames[0].depth;
}

bool record_on_irq_stack(const struct record *record);

/* The deepest record on interrupt stacks, or on the others. May be NULL. */
const struct record *trace_deepest(const struct trace *trace, bool irq);

/* This gives "foo" for ".foo" and "foo.isra.0", and NO_SYMBOL for an address. */
const char *source_name(const struct frame *frame);
/* This gives the name as written with its module, as in "foo.isra.0 [bar]". */
const char *symbol_name(const struct frame *frame);

#endif
