// SPDX-License-Identifier: GPL-2.0
/*
 * hook=direct: call the architecture's trampoline from each function.
 *
 * ftrace shuts itself down if the filter of a registered direct ops changes,
 * or holds text that has been freed. So the kernel and each module have an ops
 * of their own, which goes before the text does. Init text runs once, and gets
 * the ordinary callback.
 *
 * Context: process, under the mutex.
 */

#include "arch.h"
#include "attach/direct.h"
#include "attach/ftrace_filter.h"
#include "attach/ftrace_ops.h"
#include "base/lock.h"
#include "capture/hook.h"

static struct ftrace_ops *kernel_ops;

static unsigned long trampoline(void)
{
	return ARCH_DIRECT ? (unsigned long)arch_direct_trampoline : 0;
}

bool direct_supported(void)
{
	return ARCH_DIRECT && COMPAT_HAS_DIRECT;
}

static void release(struct ftrace_ops **ops, enum section section)
{
	if (section == INIT_TEXT)
		ops_unregister(*ops);
	else if (*ops)
		ops_unregistered(*ops, unregister_ftrace_direct(*ops, trampoline(), false));
	*ops = NULL;
}

/* @loaded is NULL for the kernel. */
static int hook_section(struct ftrace_ops **result, const struct patterns *filter,
			const struct loaded *loaded, enum section section)
{
	struct ftrace_ops *ops = ops_alloc();
	int matched, err;

	if (!ops)
		return -ENOMEM;
	matched = loaded ? filter_add_section(ops, filter, loaded, section) :
			   filter_add_kernel(ops, filter);
	if (matched <= 0)
		err = matched;
	else if (section == INIT_TEXT)
		err = ops_register(ops, hook_callback);
	else
		err = register_ftrace_direct(ops, trampoline());

	if (matched > 0 && !err) {
		*result = ops;
		return 0;
	}
	/* Before it failed, the ops may have been on the list that other CPUs walk. */
	if (matched > 0)
		synchronize_rcu();
	ops_free(ops);
	return err;
}

int direct_attach_module(const struct patterns *filter, struct loaded *loaded)
{
	return hook_section(&loaded->ops[CORE_TEXT], filter, loaded, CORE_TEXT) ?:
	       hook_section(&loaded->ops[INIT_TEXT], filter, loaded, INIT_TEXT);
}

int direct_attach(const struct patterns *filter)
{
	struct loaded *loaded;
	int err = 0;

	assert_locked();
	/* Each registration copies all direct calls so far, so the kernel's come last. */
	for_each_loaded(loaded)
		err = err ?: direct_attach_module(filter, loaded);
	err = err ?: hook_section(&kernel_ops, filter, NULL, CORE_TEXT);
	if (err)
		direct_detach();
	return err;
}

void direct_drop_section(struct loaded *loaded, enum section section)
{
	release(&loaded->ops[section], section);
}

void direct_detach(void)
{
	struct loaded *loaded;

	assert_locked();
	release(&kernel_ops, CORE_TEXT);
	for_each_loaded(loaded) {
		direct_drop_section(loaded, INIT_TEXT);
		direct_drop_section(loaded, CORE_TEXT);
	}
}
