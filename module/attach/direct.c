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

/* Whether a registered ops of ours is keeping kernel.ftrace_enabled at 1. */
static unsigned int nr_registered;
static bool bridged;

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
	nr_registered -= !!*ops;
	if (section == INIT_TEXT)
		ops_unregister(*ops);
	else if (*ops)
		ops_unregistered(*ops, unregister_ftrace_direct(*ops, trampoline(), false));
	*ops = NULL;
}

/*
 * While ftrace is switched off, nothing is patched. It refuses that switch for the sake of
 * a PERMANENT ops, but some kernels clear the flag as they register a direct call.
 */
static int register_direct(struct ftrace_ops *ops)
{
	int err = register_ftrace_direct(ops, trampoline());

	if (!err)
		ops->flags |= FTRACE_OPS_FL_PERMANENT;
	return err;
}

/* Register @ops, whose filter was filled with the result @matched, as *@result or free it. */
static int finish(struct ftrace_ops **result, struct ftrace_ops *ops, int matched,
		  enum section section)
{
	int err;

	if (matched <= 0)
		err = matched;
	else if (section == INIT_TEXT)
		err = ops_register(ops, hook_callback);
	else
		err = register_direct(ops);

	if (matched > 0 && !err) {
		nr_registered++;
		*result = ops;
		return 0;
	}
	/* Before it failed, the ops may have been on the list that other CPUs walk. */
	if (matched > 0)
		synchronize_rcu();
	ops_free(ops);
	return err;
}

static int hook_section(struct ftrace_ops **result, const struct patterns *filter,
			const struct loaded *loaded, enum section section, enum section as)
{
	struct ftrace_ops *ops = ops_alloc();

	return ops ? finish(result, ops, filter_add_section(ops, filter, loaded, section), as) :
		     -ENOMEM;
}

int direct_attach_module(const struct patterns *filter, struct loaded *loaded)
{
	struct ftrace_ops *trial = NULL;
	int err = 0;

	/* A direct call is accepted even if ftrace is off already. A callback is not. */
	if (!nr_registered && !bridged)
		err = hook_section(&trial, filter, loaded, CORE_TEXT, INIT_TEXT);
	err = err ?: hook_section(&loaded->ops[CORE_TEXT], filter, loaded, CORE_TEXT, CORE_TEXT);
	release(&trial, INIT_TEXT);
	return err ?: hook_section(&loaded->ops[INIT_TEXT], filter, loaded, INIT_TEXT, INIT_TEXT);
}

/* The caller has the callback on the same functions. @left_out are functions of the kernel's. */
int direct_attach(const struct patterns *filter, const struct patterns *left_out)
{
	struct ftrace_ops *ops;
	struct loaded *loaded;
	int err = 0;

	assert_locked();
	/* Each registration copies all direct calls so far, so the kernel's come last. */
	bridged = true;
	for_each_loaded(loaded)
		err = err ?: direct_attach_module(filter, loaded);
	bridged = false;
	if (!err) {
		ops = ops_alloc();
		err = ops ? finish(&kernel_ops, ops, filter_add_kernel(ops, filter, left_out),
				   CORE_TEXT) : -ENOMEM;
	}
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
