/* SPDX-License-Identifier: GPL-2.0 */
/* Symbols, as far as sprint_symbol() lets a module see them. */
#ifndef STACKHOG_SYMBOLS_H
#define STACKHOG_SYMBOLS_H

#include <linux/kallsyms.h>

struct extent {
	unsigned long start;
	unsigned long size;
};

static inline bool range_holds(const struct extent *range, unsigned long address)
{
	return address - READ_ONCE(range->start) < READ_ONCE(range->size);
}

struct symbol {
	struct extent range;
	const char *module;		/* points into name[]; NULL for the kernel */
	char name[KSYM_SYMBOL_LEN];
};

bool symbol_find(struct symbol *symbol, unsigned long address);
bool symbol_starts_at(struct symbol *symbol, unsigned long address);
bool symbol_of_row(struct symbol *symbol, unsigned long address, bool returned_to);
bool symbol_next(struct symbol *symbol, struct extent *rest);
bool symbol_is_part_of(const char *name, const char *function);
bool symbol_is_padding(const char *name);

#endif
