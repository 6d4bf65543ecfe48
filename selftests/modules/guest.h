/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A module that goes deep in its init function, or when asked. Define NAME(x)
 * to name its functions before including this.
 */

#include <linux/module.h>

#include "test.h"

/* This is global, so that it keeps its name and is still traced when the module is stripped. */
void NAME(end)(void);
whole void NAME(end)(void)
{
	long local;

	keep(&local);
}

static whole void NAME(inner)(void)
{
	char locals[2000];

	keep(locals);
	NAME(end)();
	keep(locals);
}

static whole void NAME(outer)(void)
{
	char locals[1000];

	keep(locals);
	local_irq_disable();
	NAME(inner)();
	local_irq_enable();
	keep(locals);
}

static int NAME(set)(const char *text, const struct kernel_param *parameter)
{
	NAME(outer)();
	barrier();
	return 0;
}

static const struct kernel_param_ops run_ops = { .set = NAME(set) };
module_param_cb(run, &run_ops, NULL, 0200);

static bool quiet, fail;
module_param(quiet, bool, 0);
module_param(fail, bool, 0);

static int __init NAME(init)(void)
{
	if (!quiet)
		NAME(outer)();
	return fail ? -ENODEV : 0;
}

static void __exit NAME(exit)(void)
{
}

MODULE_LICENSE("GPL");
