// SPDX-License-Identifier: GPL-2.0
/*
 * The settings as module parameters, which lockdown leaves writable.
 *
 * Context: process, without the mutex.
 */

#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "ui/settings.h"

static int parameter_set(const char *value, const struct kernel_param *parameter)
{
	char *text = kstrdup(value, GFP_KERNEL);
	int err = text ? setting_write(parameter->arg, text, false) : -ENOMEM;

	kfree(text);
	return err;
}

static int parameter_get(char *page, const struct kernel_param *parameter)
{
	const struct setting *setting = parameter->arg;
	int err = settings_permitted();
	struct output out;

	if (err)
		return err;
	output_to_buffer(&out, page, PAGE_SIZE);
	stackhog_lock();
	setting->show(&out);
	stackhog_unlock();
	/* sysfs gives a parameter one page, so a long list is whole only in debugfs. */
	return seq_buf_has_overflowed(&out.buf) ? -EFBIG : (int)seq_buf_used(&out.buf);
}

/* This is the one thing that runs even if the module's arguments are refused. */
static void parameter_free(void *setting)
{
	settings_free();
}

static const struct kernel_param_ops parameter_ops = {
	.set = parameter_set,
	.get = parameter_get,
	.free = parameter_free,
};

#define PARAMETER(id, description)							\
	module_param_cb(id, &parameter_ops, (void *)&settings[SETTING_##id], 0600);	\
	MODULE_PARM_DESC(id, description)

PARAMETER(stack_max_size, "Forget all records, and record only stacks deeper than this");
PARAMETER(irq_stack_max_size, "The same for interrupt stacks alone");
PARAMETER(enabled, "1 (default) hooks every function, 0 none");
PARAMETER(stack_trace_filter, "Sample only in these functions: globs and :mod:NAME");
PARAMETER(through, "Record only stacks that pass through this function or :mod:NAME");
PARAMETER(stale, "Show old return addresses: off (default), inline or column");
PARAMETER(warn_percent, "Log records that fill this much of a stack (default 90, 0 is never)");
PARAMETER(hook, "callback (default) or direct");
PARAMETER(paths_from, "Keep paths for these functions: globs, :mod:NAME and :syscalls");
PARAMETER(cgroup, "Record task stacks only for the tasks in this cgroup or below it");
PARAMETER(joins, "1 keeps the halves of each join, for estimates (default 0)");
