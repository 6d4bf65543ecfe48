/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kernel differences for the test modules, which must build without the rest of the
 * project. Kbuild defines the HAS_ macros.
 */
#ifndef STACKHOG_COMPAT_H
#define STACKHOG_COMPAT_H

#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/shrinker.h>

#ifndef HAS_FTRACE_REGS
#define ftrace_regs pt_regs
#endif

#ifdef HAS_RECURSION_SAFE
#define UNWRAPPED FTRACE_OPS_FL_RECURSION_SAFE
#else
#define UNWRAPPED 0
#endif

#if defined(HAS_DIRECT_OPS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS)
#define HAS_DIRECT_CALLS
#endif

#if defined(HAS_SET_IP) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define CAN_REDIRECT
#endif

#ifndef HAS_PRIVATE_STATE
#define task_run_state(task) READ_ONCE((task)->state)
#else
#define task_run_state(task) READ_ONCE((task)->__state)
#endif

#ifndef HAS_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *timer),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* Register a shrinker that only counts. There is one at a time. */
static inline struct shrinker *add_shrinker(unsigned long (*count)(struct shrinker *shrinker,
								   struct shrink_control *control))
{
#ifdef HAS_SHRINKER_ALLOC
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
#ifdef HAS_SHRINKER_NAMES
	return register_shrinker(&shrinker, "stackhog_test") ? NULL : &shrinker;
#else
	return register_shrinker(&shrinker) ? NULL : &shrinker;
#endif
#endif
}

#endif
