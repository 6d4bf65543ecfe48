/* SPDX-License-Identifier: GPL-2.0 */
/* A table is what is worked out from a capture: rows with their sizes and names. */
#ifndef STACKHOG_TABLE_H
#define STACKHOG_TABLE_H

#include <linux/kref.h>

#include "base/capture.h"

/* The reasons to doubt a table. report/printer.c has the warning that each one prints. */
enum doubt {
	DOUBT_LOST = BIT(0),
	DOUBT_RETURN_HOOK = BIT(1),
	DOUBT_STRIPPED = BIT(2),
	DOUBT_UNPLACED = BIT(3),
	DOUBT_NAMES = BIT(4),
	DOUBT_ORPHANED = BIT(5),
};

struct row {
	depth_t depth;
	/* These are offsets into the table's names. 0 means that there is no name. */
	u16 location;
	u16 tail_call;		/* the function that made a tail call to this row's */
};

/* Apart from @logged, a table never changes once it is made, so a reader needs no lock. */
struct table {
	struct kref kref;
	struct rcu_head rcu;
	size_t size;
	bool logged;		/* under the mutex */

	struct origin origin;
	bool approximate;
	unsigned int doubts;
	unsigned int nr_rows;
	unsigned int nr_stale;
	struct row *rows;	/* the rows and then the stale addresses, each innermost first */
	char *names;
};

#endif
