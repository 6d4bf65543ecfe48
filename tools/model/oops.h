/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One stack of a call trace. It is a record whose frames have only the sizes
 * and depths that something proves. It may even have no frames, if the kernel
 * reported an overflow and got no further.
 */
#ifndef STACKHOG_MODEL_OOPS_H
#define STACKHOG_MODEL_OOPS_H

#include "model/trace.h"

#define STACK_TASK	"task"
#define STACK_IRQ	"irq"
#define STACK_OVERFLOW	"overflow"	/* where the kernel goes to report an overflow */
#define STACK_EXCEPTION	"exception"	/* x86's other stacks, such as the one for NMIs */

#define UNACCOUNTED	"(not accounted for)"

/* The row of a frame that only the program counter names. */
#define PC_ROW		-1

struct oops {
	long long number;	/* of the call trace, which its stacks share */
	const char *reason;	/* the report's first line */
	const char *kernel;	/* the release */
	long long depth;	/* by the stack pointer */
	bool overflow;		/* the kernel said that this stack overflowed */
	bool cut;		/* rows are missing, and the text says so */

	/* The function that was running is a row on some architectures, and not on others. */
	long long pc_row;
	struct frame *pc;
};

extern const struct field oops_fields[], oops_frame_fields[];

struct record *oopses_add(struct records *oopses);
bool has_overflow(const struct records *oopses);
/* Whether it is a task or interrupt stack, which is what budgets and --stack-size are for. */
bool oops_is_ordinary(const struct record *record);

/* Use a size that the user gave, which may also settle the depth. */
void oops_assume_size(struct record *record, long long stack_size);

/* Return a copy that has the program counter's frame in front of the rows. */
struct record oops_with_pc(const struct record *record);

struct accounts {
	long long known;	/* the bytes in the frames whose sizes are known */
	size_t sized, unsized;	/* frames */
	long long unaccounted;	/* the depth less @known, or UNKNOWN */
	long long least_depth;	/* the depth, or else @known */
};

struct accounts oops_accounts(const struct record *record);

/*
 * Return the frames of known size as a table, for adding up and drawing. The
 * rest of the depth is an outermost frame, whose name and module are UNACCOUNTED.
 */
struct record oops_as_table(const struct record *record);

/* Return a sentence for each thing that makes the record less than it seems. */
struct strings oops_problems(const struct record *record);

#endif
