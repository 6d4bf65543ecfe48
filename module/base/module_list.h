/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that are loaded. */
#ifndef STACKHOG_MODULE_LIST_H
#define STACKHOG_MODULE_LIST_H

#include <linux/list.h>
#include <linux/module.h>

#include "base/symbols.h"

enum section { CORE_TEXT, INIT_TEXT, NR_SECTIONS };

/*
 * An entry exists from a module's MODULE_STATE_COMING to its MODULE_STATE_GOING.
 * The notifier needs the mutex, so the module cannot go while that is held.
 */
struct loaded {
	struct list_head list;
	struct rcu_head rcu;
	struct module *module;
	struct extent text[NR_SECTIONS];	/* the init text is empty once it is live */
	struct ftrace_ops *ops[NR_SECTIONS];	/* for hook=direct */
};

extern struct list_head loaded_modules;

#define for_each_loaded(loaded) list_for_each_entry(loaded, &loaded_modules, list)

/* Under the mutex. */
struct loaded *modules_find(const struct module *module);
struct loaded *modules_add(struct module *module, bool with_init, gfp_t gfp);
void modules_remove(struct loaded *loaded);
size_t modules_memory(void);
const char *modules_next_function(const struct loaded *loaded, unsigned int *cursor,
				  struct extent *range);

/* In any context where RCU is watching. */
bool modules_hold(unsigned long address);
bool modules_find_section(unsigned long address, struct extent *range);
bool modules_misnamed(unsigned long address, const struct symbol *symbol);

#endif
