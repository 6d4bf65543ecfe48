/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel must offer, and every check of its version. The rest of the
 * code is written for the newest kernel.
 */
#ifndef STACKHOG_COMPAT_H
#define STACKHOG_COMPAT_H

#include <linux/cgroup.h>
#include <linux/ftrace.h>
#include <linux/hardirq.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "stackhog needs Linux 5.10 or later"
#endif
#ifndef CONFIG_FUNCTION_TRACER
#error "stackhog needs a kernel with CONFIG_FUNCTION_TRACER"
#endif
#ifndef CONFIG_DYNAMIC_FTRACE
#error "stackhog needs a kernel with CONFIG_DYNAMIC_FTRACE"
#endif
#ifndef CONFIG_TRACEPOINTS
#error "stackhog needs a kernel with CONFIG_TRACEPOINTS"
#endif
#ifndef CONFIG_KALLSYMS
#error "stackhog needs a kernel with CONFIG_KALLSYMS"
#endif
#ifndef CONFIG_DEBUG_FS
#error "stackhog needs a kernel with CONFIG_DEBUG_FS"
#endif
#ifndef CONFIG_SYSFS
#error "stackhog needs a kernel with CONFIG_SYSFS"
#endif
#ifdef CONFIG_STACK_GROWSUP
#error "stackhog cannot measure the stacks of CONFIG_STACK_GROWSUP"
#endif

/*
 * Before 5.11 a callback takes pt_regs, and ftrace wraps it in recursion protection unless
 * a flag says that it has its own.
 */
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 11, 0)
#define ftrace_regs pt_regs
#define COMPAT_OPS_FLAGS FTRACE_OPS_FL_RECURSION_SAFE
#define in_hardirq() in_irq()
#else
#define COMPAT_OPS_FLAGS 0
#endif

/* 6.13 hid the members of ftrace_regs behind this macro, and some stable kernels followed. */
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif

/* The stack pointer that ftrace passes, or 0 if it passes none. */
static __always_inline unsigned long compat_ftrace_sp(struct ftrace_regs *fregs)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 2, 0) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
	return ftrace_regs_get_stack_pointer(fregs);
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
	return fregs ? kernel_stack_pointer((struct pt_regs *)fregs) : 0;
#else
	return 0;
#endif
}

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 14, 0)
#define compat_task_state(task) READ_ONCE((task)->state)
#else
#include <linux/panic_notifier.h>
#define compat_task_state(task) READ_ONCE((task)->__state)
#endif

/* Before 5.15, what is printed in NMI goes to a small buffer that one oops can fill. */
#define compat_printk_may_drop() (LINUX_VERSION_CODE < KERNEL_VERSION(5, 15, 0) && in_nmi())

/* 5.18 added an argument to the sched_switch tracepoint, and added ftrace_set_filter_ips(). */
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 18, 0)
#define COMPAT_SWITCH_REST(next) next

static inline int ftrace_set_filter_ips(struct ftrace_ops *ops, unsigned long *ips,
					unsigned int count, int remove, int reset)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < count && !err; i++)
		err = ftrace_set_filter_ip(ops, ips[i], remove, reset && !i);
	return err;
}
#else
#define COMPAT_SWITCH_REST(next) __compat_list(next, unsigned int prev_state)
#define __compat_list(...) __VA_ARGS__
#endif

/* ftrace_free_filter() is not exported before 6.2. Emptying a filter frees it too. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
#define ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, 1)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#define compat_text_base(mod) ((mod)->core_layout.base)
#define compat_text_size(mod) ((mod)->core_layout.text_size)
#define compat_init_base(mod) ((mod)->init_layout.base)
#define compat_init_size(mod) ((mod)->init_layout.text_size)

static inline size_t compat_module_size(const struct module *mod)
{
	return mod->core_layout.size;
}
#else
#define compat_text_base(mod) ((mod)->mem[MOD_TEXT].base)
#define compat_text_size(mod) ((mod)->mem[MOD_TEXT].size)
#define compat_init_base(mod) ((mod)->mem[MOD_INIT_TEXT].base)
#define compat_init_size(mod) ((mod)->mem[MOD_INIT_TEXT].size)

static inline size_t compat_module_size(const struct module *mod)
{
	size_t size = 0;

	for_class_mod_mem_type(type, core)
		size += mod->mem[type].size;
	return size;
}
#endif

/*
 * Before 6.8, each direct call after the 8192nd rehashes all the others and leaks the old
 * table. Hooking the whole kernel that way would use up the machine's memory.
 */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0) && \
	defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS)
#define COMPAT_HAS_DIRECT 1
#else
#define COMPAT_HAS_DIRECT 0
#define register_ftrace_direct compat_register_direct
#define unregister_ftrace_direct compat_unregister_direct

static inline int register_ftrace_direct(struct ftrace_ops *ops, unsigned long address)
{
	return -EOPNOTSUPP;
}

static inline int unregister_ftrace_direct(struct ftrace_ops *ops, unsigned long address,
					   bool free_filters)
{
	return 0;
}
#endif

#ifdef CONFIG_CGROUPS
#define compat_cgroup_get cgroup_get_from_path
#define compat_cgroup_put cgroup_put
#define compat_task_in_cgroup task_under_cgroup_hierarchy
#else
struct cgroup;

static inline struct cgroup *compat_cgroup_get(const char *path)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static inline void compat_cgroup_put(struct cgroup *cgroup)
{
}

static inline bool compat_task_in_cgroup(struct task_struct *task, struct cgroup *cgroup)
{
	return true;
}
#endif

/* The value with which STACKLEAK wipes a stack. Its header and its name changed in 6.17. */
#if defined(CONFIG_GCC_PLUGIN_STACKLEAK) || defined(CONFIG_KSTACK_ERASE)
#define COMPAT_STACK_POISON ((unsigned long)-0xBEEF)
#else
#define COMPAT_STACK_POISON 0UL
#endif

/*
 * Each call gives the next of the return addresses that function_graph has replaced on the
 * current task's stack, innermost first, or 0 after the last. @cursor must start as
 * INT_MAX.
 */
static inline unsigned long compat_next_graph_return(int *cursor)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (!current->ret_stack)
		return 0;
	*cursor = min(*cursor, current->curr_ret_stack);
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
	if (*cursor >= 0)
		return current->ret_stack[(*cursor)--].ret;
#else
	/* The low ten bits of an entry's last word give the distance back to its start. */
	if (*cursor > 0) {
		int length = current->ret_stack[--*cursor] & GENMASK(9, 0);

		*cursor -= length;
		if (length && *cursor >= 0)
			return ((struct ftrace_ret_stack *)&current->ret_stack[*cursor])->ret;
	}
#endif
#endif
	return 0;
}

/*
 * The same for the return addresses that kretprobes have replaced. @cursor must start as
 * NULL. 5.10 does not list them for each task, so there this finds none.
 */
static inline unsigned long compat_next_probe_return(struct llist_node **cursor)
{
#if defined(CONFIG_KRETPROBE_ON_RETHOOK)
	*cursor = *cursor ? (*cursor)->next : current->rethooks.first;
	if (*cursor)
		return container_of(*cursor, struct rethook_node, llist)->ret_addr;
#elif defined(CONFIG_KRETPROBES) && LINUX_VERSION_CODE >= KERNEL_VERSION(5, 11, 0)
	*cursor = *cursor ? (*cursor)->next : current->kretprobe_instances.first;
	if (*cursor)
		return (unsigned long)container_of(*cursor, struct kretprobe_instance,
						   llist)->ret_addr;
#endif
	return 0;
}

#endif
