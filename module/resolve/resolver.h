/* SPDX-License-Identifier: GPL-2.0 */
/* The working state for turning one capture into a table, shared by the files of this folder. */
#ifndef STACKHOG_RESOLVER_H
#define STACKHOG_RESOLVER_H

#include <linux/bitmap.h>

#include "base/symbols.h"
#include "resolve/table.h"

/* This is room for about 700 names. Rows with the same address, as in recursion, share one. */
#define NAME_BYTES 24000

/* Where a row's address came from. */
enum row_kind {
	ROW_ENTERED = ENTRY_ENTERED,
	ROW_INTERRUPTED = ENTRY_INTERRUPTED,
	ROW_LINK = ENTRY_LINK,
	ROW_FRAME = ENTRY_FRAME,
	ROW_GUESSED,		/* the search took the likeliest of several words */
	ROW_STALE,
};

/* This is far too big for a stack, so tables.c allocates it when the module loads. */
struct resolver {
	const struct capture *capture;
	DECLARE_BITMAP(used, MAX_ENTRIES);	/* the entries that have been accounted for */
	struct symbol symbol, callee;

	/* The result, which points into the arrays below. */
	struct table table;
	struct row rows[MAX_ENTRIES];
	unsigned long address[MAX_ENTRIES];
	u8 kind[MAX_ENTRIES];
	unsigned int names_used;
	char names[NAME_BYTES];
};

/* Each entry of the capture gives at most one row, so there is always room. */
static inline void add_row(struct resolver *resolver, enum row_kind kind, unsigned long address,
			   unsigned int depth)
{
	struct table *table = &resolver->table;
	unsigned int i = table->nr_rows + table->nr_stale;

	resolver->rows[i] = (struct row){ .depth = depth };
	resolver->address[i] = address;
	resolver->kind[i] = kind;
	if (kind == ROW_STALE)
		table->nr_stale++;
	else
		table->nr_rows++;
}

/* Whether the address of row @i is a return address, and not that of a running instruction. */
static inline bool is_returned_to(const struct resolver *resolver, unsigned int i)
{
	return resolver->kind[i] > ROW_INTERRUPTED;
}

/* The generated function that row @i was in when it was captured, or NULL. */
static inline const struct generated *row_generated(const struct resolver *resolver, unsigned int i)
{
	const struct capture *capture = resolver->capture;
	unsigned int j;

	for (j = 0; j < capture->nr_generated; j++)
		if (range_holds(&capture->generated[j].range, resolver->address[i]))
			return &capture->generated[j];
	return NULL;
}

static inline bool find_row_symbol(struct resolver *resolver, struct symbol *symbol, unsigned int i)
{
	const struct generated *generated = row_generated(resolver, i);

	if (!generated)
		return symbol_of_row(symbol, resolver->address[i], is_returned_to(resolver, i));
	symbol->range = generated->range;
	symbol->module = NULL;
	strscpy(symbol->name, generated->name, sizeof(generated->name));
	return true;
}

/* rows.c */
void resolve(struct resolver *resolver, const struct capture *capture, bool orphaned);

/* search.c */
void search_rows(struct resolver *resolver);

/* names.c */
void name_rows(struct resolver *resolver);

/* return_addresses.c */
bool is_return_hook(struct resolver *resolver, unsigned long address);
unsigned long undo_return_hooks(struct resolver *resolver, unsigned long address);
bool is_return_address(struct resolver *resolver, unsigned long address);

#endif
