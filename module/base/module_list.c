// SPDX-License-Identifier: GPL-2.0
/*
 * A list of the loaded modules, since the kernel's own is private.
 *
 * Context: it changes under the mutex, and may be read under RCU.
 */

#include <linux/rculist.h>
#include <linux/slab.h>

#include "arch.h"
#include "base/code_ranges.h"
#include "base/lock.h"
#include "base/module_list.h"

LIST_HEAD(loaded_modules);

struct loaded *modules_find(const struct module *module)
{
	struct loaded *loaded;

	assert_locked();
	for_each_loaded(loaded)
		if (loaded->module == module)
			return loaded;
	return NULL;
}

/* Returns NULL if there is no memory. */
struct loaded *modules_add(struct module *module, bool with_init, gfp_t gfp)
{
	struct loaded *loaded = kzalloc(sizeof(*loaded), gfp);

	assert_locked();
	if (!loaded)
		return NULL;
	loaded->module = module;
	loaded->text[CORE_TEXT].start = (unsigned long)compat_text_base(module);
	loaded->text[CORE_TEXT].size = compat_text_size(module);
	if (with_init) {
		loaded->text[INIT_TEXT].start = (unsigned long)compat_init_base(module);
		loaded->text[INIT_TEXT].size = compat_init_size(module);
	}
	code_ranges_add_module(&loaded->text[CORE_TEXT]);
	code_ranges_add_module(&loaded->text[INIT_TEXT]);
	list_add_tail_rcu(&loaded->list, &loaded_modules);
	return loaded;
}

void modules_remove(struct loaded *loaded)
{
	assert_locked();
	list_del_rcu(&loaded->list);
	kfree_rcu(loaded, rcu);
}

size_t modules_memory(void)
{
	struct loaded *loaded;
	size_t size = 0;

	for_each_loaded(loaded)
		size += sizeof(*loaded) +
			sizeof(struct ftrace_ops) * (!!loaded->ops[0] + !!loaded->ops[1]);
	return size;
}

/*
 * Return the name of a module's next function, or NULL after the last. @cursor starts
 * as 0. Looking each one up by address would search the whole symbol table each time.
 */
const char *modules_next_function(const struct loaded *loaded, unsigned int *cursor,
				  struct extent *range)
{
	const struct mod_kallsyms *symbols = &loaded->module->core_kallsyms;

	assert_locked();
	/* The table with the init text's symbols lasts until the notifier has had the mutex. */
	if (loaded->text[INIT_TEXT].size)
		symbols = rcu_dereference_raw(loaded->module->kallsyms);
	while (*cursor < symbols->num_symtab) {
		const Elf_Sym *symbol = &symbols->symtab[(*cursor)++];

		if (ELF_ST_TYPE(symbol->st_info) != STT_FUNC || !symbol->st_size)
			continue;
		*range = (struct extent){ kallsyms_symbol_value(symbol), symbol->st_size };
		return symbols->strtab + symbol->st_name;
	}
	return NULL;
}

static struct module *module_holding(unsigned long address, struct extent *range)
{
	struct loaded *loaded;
	unsigned int section;

	list_for_each_entry_rcu(loaded, &loaded_modules, list) {
		for (section = 0; section < NR_SECTIONS; section++) {
			if (!range_holds(&loaded->text[section], address))
				continue;
			*range = loaded->text[section];
			return loaded->module;
		}
	}
	return NULL;
}

/* Whether @address is in a module's code. If it is, @range becomes its section. */
bool modules_find_section(unsigned long address, struct extent *range)
{
	bool held;

	rcu_read_lock();
	held = module_holding(address, range);
	rcu_read_unlock();
	return held;
}

bool modules_hold(unsigned long address)
{
	struct extent range;

	return modules_find_section(address, &range);
}

/*
 * Whether @address is in a function that has been stripped of its name, so
 * that it goes by that of an earlier one, @symbol, or by none. A function has
 * one ftrace site, and two between a symbol and an address give that away.
 */
bool modules_misnamed(unsigned long address, const struct symbol *symbol)
{
	unsigned int i, sites = 0;
	struct module *module;
	struct extent range;

	rcu_read_lock();
	module = module_holding(address, &range);
	for (i = 0; module && symbol && i < module->num_ftrace_callsites; i++) {
		unsigned long site = module->ftrace_callsites[i];

		if (site + MAX_SITE_ADJUSTMENT < symbol->range.start || site > address)
			continue;
		site = arch_ftrace_site(site);
		sites += site >= symbol->range.start && site <= address;
	}
	rcu_read_unlock();
	return module && (!symbol || sites > 1);
}
