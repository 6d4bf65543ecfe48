/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a trace keeps within its budget. */
#ifndef STACKHOG_MODEL_BUDGET_H
#define STACKHOG_MODEL_BUDGET_H

#include "model/trace.h"

/* A relative budget is kept in hundredths of a percent. */
#define WHOLE_STACK	10000

enum charge_kind {
	CHARGE_TASK,
	CHARGE_IRQ,
	CHARGE_PATH,
	CHARGE_FRAME,
	CHARGE_WATERMARK,
	CHARGE_OOPS,
	NR_CHARGE_KINDS,
};

/* A depth that counts against the budget. */
struct charge {
	const char *what;		/* words for it; NULL if there is no such charge */
	const struct record *record;	/* NULL for a frame or a watermark */
	long long depth;
	long long limit;		/* UNKNOWN without a budget or the stack's size */
	bool overflow;			/* there is a budget, and the stack overflowed */
};

struct charges {
	/* Of each kind, the charge that is furthest over its limit or nearest to it. */
	struct charge worst[NR_CHARGE_KINDS];
	bool lacks_size;		/* a relative budget met a stack of unknown size */
};

/* Return the greatest depth that is allowed on a stack of this size, or UNKNOWN. */
long long budget_bytes(const struct budget *budget, long long stack_size);

/* Whether paths and selected frames count. They may lie outside a different --through. */
bool selected_code_counts(const struct trace *trace);

struct charges budget_charges(const struct trace *trace);
struct charge record_charge(const struct trace *trace, const struct record *record);
/* Return the charge for one path. It has no limit if paths do not count in this trace. */
struct charge path_charge(const struct trace *trace, const struct record *path);
/* Where an oops does not give a depth, this has the least that it can be. */
struct charge oops_charge(const struct trace *trace, const struct record *record);
struct charge worse_charge(struct charge a, struct charge b);

static inline bool charge_is_over(const struct charge *charge)
{
	return charge->overflow ||
	       (charge->what && charge->limit != UNKNOWN && charge->depth > charge->limit);
}

bool budget_exceeded(const struct trace *trace);

/* Return a sentence for each depth that a budget needs and the input does not give. */
struct strings budget_obstacles(const struct trace *trace);

#endif
