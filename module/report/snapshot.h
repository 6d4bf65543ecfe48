/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a file shows, as of the moment when it was opened. seq_file prints it when
 * it is read, perhaps several times, so a reader of any pace sees one text.
 */
#ifndef STACKHOG_SNAPSHOT_H
#define STACKHOG_SNAPSHOT_H

#include "report/output.h"
#include "resolve/table.h"

struct shown {
	struct table *table;	/* with a reference */
	char *trailer;		/* more lines for its trailer, for kfree(); may be NULL */
};

struct snapshot {
	void (*print)(struct output *out, const struct snapshot *snapshot);
	enum stale stale;
	struct shown *tables;
	unsigned int nr_tables;
	void *data;		/* for kvfree() */
	unsigned int count;	/* of whatever @data holds */
};

/* Each of these sets @print, or returns an error. */
int snapshot_text(struct snapshot *snapshot, size_t likely_bytes,
		  void (*show)(struct output *out, const void *arg), const void *arg);
int snapshot_tables(struct snapshot *snapshot, unsigned int most_tables);

void snapshot_add_table(struct snapshot *snapshot, struct table *table);
int snapshot_add_with_trailer(struct snapshot *snapshot, struct table *table,
			      void (*show)(struct output *out, const struct table *table,
					   const void *arg), const void *arg);
void snapshot_free(struct snapshot *snapshot);

#endif
