/* SPDX-License-Identifier: GPL-2.0 */
/* Version checks for the test modules, which must build without the rest of the project. */
#ifndef STACKHOG_COMPAT_H
#define STACKHOG_COMPAT_H

#include <linux/ftrace.h>
#include <linux/shrinker.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 11, 0)
#define ftrace_regs pt_regs
#define UNWRAPPED FTRACE_OPS_FL_RECURSION_SAFE
#else
#define UNWRAPPED 0
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0) && \
	defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS)
#define HAS_DIRECT_CALLS
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 2, 0) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define CAN_REDIRECT
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 14, 0)
#define task_run_state(task) READ_ONCE((task)->state)
#else
#define task_run_state(task) READ_ONCE((task)->__state)
#endif

/* Register a shrinker that only counts. There is one at a time. */
static inline struct shrinker *add_shrinker(unsigned long (*count)(struct shrinker *shrinker,
								   struct shrink_control *control))
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 7, 0)
#define remove_shrinker shrinker_free
	struct shrinker *shrinker = shrinker_alloc(0, "stackhog_test");

	if (shrinker) {
		shrinker->count_objects = count;
		shrinker_register(shrinker);
	}
	return shrinker;
#else
#define remove_shrinker unregister_shrinker
	static struct shrinker shrinker;

	shrinker = (struct shrinker){ .count_objects = count, .seeks = DEFAULT_SEEKS };
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 0, 0)
	return register_shrinker(&shrinker, "stackhog_test") ? NULL : &shrinker;
#else
	return register_shrinker(&shrinker) ? NULL : &shrinker;
#endif
#endif
}

#endif
