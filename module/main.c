// SPDX-License-Identifier: GPL-2.0
/*
 * stackhog: how close did the kernel come to overflowing a stack, and where?
 *
 * This file only sets the parts up and takes them down, in process context.
 */

#include <linux/module.h>

#include "attach/module_events.h"
#include "attach/task_events.h"
#include "base/code_ranges.h"
#include "base/percpu.h"
#include "capture/deepest.h"
#include "report/crash.h"
#include "report/warnings.h"
#include "resolve/tables.h"
#include "ui/debugfs.h"
#include "ui/settings.h"
#include "ui/stats.h"

static void drop_tables(void)
{
	stackhog_lock();
	tables_drop_all(deepest);
	stackhog_unlock();
}

/* Each part needs those before it. The hooks come last and go first. */
static const struct part {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ .init = cpus_init, .exit = cpus_exit },
	{ .init = tables_init, .exit = tables_exit },
	{ .init = deepest_init, .exit = deepest_exit },
	{ .exit = drop_tables },
	{ .init = module_events_init, .exit = module_events_exit },
	{ .exit = warnings_exit },
	{ .init = task_events_init, .exit = task_events_exit },
	{ .init = crash_init, .exit = crash_exit },
	{ .init = stats_init },
	{ .init = files_create, .exit = files_remove },
	{ .init = settings_start, .exit = settings_stop },
};

static void take_down(unsigned int count)
{
	while (count--)
		if (parts[count].exit)
			parts[count].exit();
}

static int __init stackhog_init(void)
{
	int err = settings_permitted();
	unsigned int i;

	if (err)
		return refuse(err, "the kernel's lockdown forbids tracing");

	code_ranges_init();
	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		err = parts[i].init ? parts[i].init() : 0;
		if (err) {
			settings_stop();
			take_down(i);
			return err;
		}
	}
	return 0;
}

static void __exit stackhog_exit(void)
{
	take_down(ARRAY_SIZE(parts));
}

module_init(stackhog_init);
module_exit(stackhog_exit);

MODULE_DESCRIPTION("Finds the deepest kernel stacks, and the functions that hold the bytes");
MODULE_LICENSE("GPL");
MODULE_VERSION(STACKHOG_VERSION);
