/* SPDX-License-Identifier: GPL-2.0 */
/* Version checks for the test modules, which must build without the rest of the project. */
#ifndef STACKHOG_COMPAT_H
#define STACKHOG_COMPAT_H

#include <linux/ftrace.h>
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

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 14, 0)
#define task_run_state(task) READ_ONCE((task)->state)
#else
#define task_run_state(task) READ_ONCE((task)->__state)
#endif

#endif
