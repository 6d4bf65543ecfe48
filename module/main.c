// SPDX-License-Identifier: GPL-2.0
/* stackhog: how close did the kernel come to overflowing a stack, and where? */

#include <linux/module.h>

#include "control.h"
#include "cpu.h"
#include "files.h"
#include "modules.h"
#include "records.h"
#include "settings.h"
#include "tasks.h"
#include "text.h"
#include "warn.h"

/* Each part needs those before it. The hooks come last and go first. */
static const struct part {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ cpus_init, cpus_exit },
	{ records_init, records_exit },
	{ modules_init, modules_exit },
	{ tasks_init, tasks_exit },
	{ warn_init, warn_exit },
	{ files_create, files_remove },
	{ settings_start, settings_stop },
};

static void take_down(unsigned int count)
{
	while (count--)
		parts[count].exit();
}

static int __init stackhog_init(void)
{
	int err = settings_permitted();
	unsigned int i;

	if (err)
		return refuse(err, "the kernel's lockdown forbids tracing");

	text_init();
	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		err = parts[i].init();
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
