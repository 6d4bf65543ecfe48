/* SPDX-License-Identifier: GPL-2.0 */
/* A table: a record whose rows have been placed and named. */
#ifndef STACKHOG_TABLE_H
#define STACKHOG_TABLE_H

#include "record.h"
#include "symbols.h"

/* Room for some 700 different locations. Recursion needs none twice. */
#define NAME_BYTES 24000

enum doubt {
	DOUBT_LOST = BIT(0),
	DOUBT_RETURN_HOOK = BIT(1),
	DOUBT_STRIPPED = BIT(2),
	DOUBT_UNPLACED = BIT(3),
	DOUBT_NAMES = BIT(4),
};

struct table {
	struct record *record;
	bool resolved;
	unsigned int nr_rows;
	unsigned int doubts;
	/* Offsets into names[], in step with the record's entries. 0 is none. */
	u16 location[MAX_ENTRIES];
	u16 tail_call[MAX_ENTRIES];
	unsigned int names_used;
	char names[NAME_BYTES];

	/* Scratch, and too big for a stack on which a crash is being reported. */
	struct symbol symbol, callee;
};

/* resolve.c */
void resolve(struct table *table);
bool resolve_is_return_hook(struct table *table, unsigned long address);
unsigned long resolve_return_hooks(struct table *table, unsigned long address);
bool resolve_is_return_address(struct table *table, unsigned long address);

/* search.c */
void search_rows(struct table *table);

/* names.c */
void name_entries(struct table *table);

#endif
