/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that are loaded. */
#ifndef STACKHOG_MODULES_H
#define STACKHOG_MODULES_H

#include <linux/list.h>
#include <linux/module.h>

#include "symbols.h"

enum section { CORE_TEXT, INIT_TEXT, NR_SECTIONS };

/* An entry exists from a module's COMING to its GOING, and pins it meanwhile. */
struct loaded {
	struct list_head list;
	struct rcu_head rcu;
	struct module *module;
	struct extent text[NR_SECTIONS];		/* init text is empty once it is live */
	struct ftrace_ops *ops[NR_SECTIONS];	/* for hook=direct */
};

extern struct list_head loaded_modules;

#define for_each_loaded(loaded) list_for_each_entry(loaded, &loaded_modules, list)

int modules_init(void);
void modules_exit(void);
size_t modules_memory(void);
bool modules_hold(unsigned long address);
bool modules_misnamed(unsigned long address, const struct symbol *symbol);

#endif
