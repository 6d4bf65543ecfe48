// SPDX-License-Identifier: GPL-2.0
/*
 * Follow modules as they come and go, and tell the rest of stackhog.
 *
 * Context: process. Everything here takes the mutex.
 */

#include "attach/hooks.h"
#include "attach/module_events.h"
#include "attach/selection.h"
#include "capture/deepest.h"
#include "resolve/tables.h"

static void module_came(struct module *module, bool with_init)
{
	struct loaded *loaded = modules_add(module, with_init, GFP_KERNEL);

	/* A lack of memory here is no reason to fail somebody else's insmod. */
	if (loaded)
		hooks_add_module(loaded);
	else
		hooks_miss_module(module);
}

static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = data;
	struct loaded *loaded;

	if (module == THIS_MODULE)
		return NOTIFY_DONE;

	stackhog_lock();
	loaded = modules_find(module);
	/* A module loses its init text once it is live, and the rest when it goes. */
	if (state != MODULE_STATE_COMING) {
		tables_outlive_module(deepest);
		selection_outlive_module();
	}

	if (!loaded) {
		if (state != MODULE_STATE_GOING)
			module_came(module, state == MODULE_STATE_COMING);
	} else if (state != MODULE_STATE_COMING) {
		hooks_drop_section(loaded, INIT_TEXT);
		WRITE_ONCE(loaded->text[INIT_TEXT].size, 0);
		if (state == MODULE_STATE_GOING) {
			hooks_drop_section(loaded, CORE_TEXT);
			modules_remove(loaded);
		}
	}
	stackhog_unlock();
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = on_module };

/*
 * The kernel's list of modules is private, but their folders in sysfs are in a kset
 * with ours. A module that is not yet going cannot get past its notifier while we
 * hold the mutex. One that has no folder yet is met when it goes live.
 */
static int add_earlier_modules(void)
{
	struct kset *kset = THIS_MODULE->mkobj.kobj.kset;
	struct kobject *kobject;
	int err = 0;

	spin_lock(&kset->list_lock);
	list_for_each_entry(kobject, &kset->list, entry) {
		struct module *module = container_of(kobject, struct module_kobject, kobj)->mod;
		enum module_state state;

		if (!module || module == THIS_MODULE || modules_find(module))
			continue;
		state = READ_ONCE(module->state);
		if (state != MODULE_STATE_LIVE && state != MODULE_STATE_COMING)
			continue;
		if (!modules_add(module, state == MODULE_STATE_COMING, GFP_ATOMIC)) {
			err = -ENOMEM;
			break;
		}
	}
	spin_unlock(&kset->list_lock);
	return err;
}

int module_events_init(void)
{
	int err = register_module_notifier(&notifier);

	if (err)
		return err;
	stackhog_lock();
	err = add_earlier_modules();
	stackhog_unlock();
	if (err)
		module_events_exit();
	return err;
}

void module_events_exit(void)
{
	struct loaded *loaded, *next;

	unregister_module_notifier(&notifier);
	stackhog_lock();
	list_for_each_entry_safe(loaded, next, &loaded_modules, list)
		modules_remove(loaded);
	stackhog_unlock();
}
