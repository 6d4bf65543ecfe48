// SPDX-License-Identifier: GPL-2.0
/* Keep a list of the loaded modules, and tell the others as they come and go. */

#include <linux/rculist.h>
#include <linux/slab.h>

#include "arch.h"
#include "attach.h"
#include "control.h"
#include "modules.h"
#include "records.h"
#include "text.h"

/* The furthest that arch_ftrace_site() moves an address. */
#define SITE_REACH 32

/* Changed under the control lock. A crash reads it under RCU. */
LIST_HEAD(loaded_modules);

static struct loaded *find_loaded(const struct module *module)
{
	struct loaded *loaded;

	for_each_loaded(loaded)
		if (loaded->module == module)
			return loaded;
	return NULL;
}

static void add_loaded(struct loaded *loaded, struct module *module, bool with_init)
{
	loaded->module = module;
	loaded->text[CORE_TEXT].start = (unsigned long)compat_text_base(module);
	loaded->text[CORE_TEXT].size = compat_text_size(module);
	if (with_init) {
		loaded->text[INIT_TEXT].start = (unsigned long)compat_init_base(module);
		loaded->text[INIT_TEXT].size = compat_init_size(module);
	}
	text_add_module(&loaded->text[CORE_TEXT]);
	text_add_module(&loaded->text[INIT_TEXT]);
	list_add_tail_rcu(&loaded->list, &loaded_modules);
}

static void remove_loaded(struct loaded *loaded)
{
	list_del_rcu(&loaded->list);
	kfree_rcu(loaded, rcu);
}

static void module_came(struct module *module, bool with_init)
{
	struct loaded *loaded = kzalloc(sizeof(*loaded), GFP_KERNEL);

	/* That is no reason to fail somebody else's insmod. */
	if (!loaded) {
		pr_warn("no memory to follow the module %s\n", module->name);
		return;
	}
	add_loaded(loaded, module, with_init);
	attach_module(loaded);
}

static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = data;
	struct loaded *loaded;

	if (module == THIS_MODULE)
		return NOTIFY_DONE;

	control_lock();
	loaded = find_loaded(module);
	/* Symbols are about to go, so this is the last chance to name their rows. */
	if (state != MODULE_STATE_COMING)
		records_settle();

	if (!loaded) {
		if (state != MODULE_STATE_GOING)
			module_came(module, state == MODULE_STATE_COMING);
	} else if (state != MODULE_STATE_COMING) {
		attach_drop_section(loaded, INIT_TEXT);
		WRITE_ONCE(loaded->text[INIT_TEXT].size, 0);
		if (state == MODULE_STATE_GOING) {
			attach_drop_section(loaded, CORE_TEXT);
			remove_loaded(loaded);
		}
	}
	control_unlock();
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = on_module };

/*
 * The kernel's list of modules is private, but their folders in sysfs are in a
 * kset with ours. A module that is not yet GOING can't get past its notifier
 * while we hold the control lock. One that has no folder yet is met at LIVE.
 */
static int add_earlier_modules(void)
{
	struct kset *kset = THIS_MODULE->mkobj.kobj.kset;
	struct kobject *kobject;
	int err = 0;

	spin_lock(&kset->list_lock);
	list_for_each_entry(kobject, &kset->list, entry) {
		struct module *module = container_of(kobject, struct module_kobject, kobj)->mod;
		struct loaded *loaded;
		enum module_state state;

		if (!module || module == THIS_MODULE || find_loaded(module))
			continue;
		state = READ_ONCE(module->state);
		if (state != MODULE_STATE_LIVE && state != MODULE_STATE_COMING)
			continue;
		loaded = kzalloc(sizeof(*loaded), GFP_ATOMIC);
		if (!loaded) {
			err = -ENOMEM;
			break;
		}
		add_loaded(loaded, module, state == MODULE_STATE_COMING);
	}
	spin_unlock(&kset->list_lock);
	return err;
}

int modules_init(void)
{
	int err = register_module_notifier(&notifier);

	if (err)
		return err;
	control_lock();
	err = add_earlier_modules();
	control_unlock();
	if (err)
		modules_exit();
	return err;
}

void modules_exit(void)
{
	struct loaded *loaded, *next;

	unregister_module_notifier(&notifier);
	list_for_each_entry_safe(loaded, next, &loaded_modules, list)
		remove_loaded(loaded);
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

static struct module *module_holding(unsigned long address)
{
	struct loaded *loaded;

	list_for_each_entry_rcu(loaded, &loaded_modules, list)
		if (range_holds(&loaded->text[CORE_TEXT], address) ||
		    range_holds(&loaded->text[INIT_TEXT], address))
			return loaded->module;
	return NULL;
}

/* Whether @address is in a module's code. */
bool modules_hold(unsigned long address)
{
	bool held;

	rcu_read_lock();
	held = module_holding(address);
	rcu_read_unlock();
	return held;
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

	rcu_read_lock();
	module = module_holding(address);
	for (i = 0; module && symbol && i < module->num_ftrace_callsites; i++) {
		unsigned long site = module->ftrace_callsites[i];

		if (site + SITE_REACH < symbol->range.start || site > address)
			continue;
		site = arch_ftrace_site(site);
		sites += site >= symbol->range.start && site <= address;
	}
	rcu_read_unlock();
	return module && (!symbol || sites > 1);
}
