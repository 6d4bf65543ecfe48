// SPDX-License-Identifier: GPL-2.0
/*
 * For `make proof`: force the page allocator into reclaim when it is called from a deep stack.
 * While this module is loaded, such a call finds no free page until it has reclaimed for a while.
 */

#include <linux/gfp.h>
#include <linux/module.h>
#include <linux/sched/mm.h>

#include "compat.h"
#include "test.h"

/* Not every architecture lets a module read a call's arguments. */
#if defined(CAN_REDIRECT) && (defined(CONFIG_X86_64) || defined(CONFIG_ARM64))

/* The allocator looks for a page three times before it reclaims, and as often in each round. */
#define REFUSALS 24
/* There may be only one call that deep, and it takes many rounds to get as far as swapping. */
#define FIRST_REFUSALS 2400

static unsigned int depth, forced;
module_param(depth, uint, 0);
module_param(forced, uint, 0400);

/* One task at a time is starved. */
static struct task_struct *starved;
static unsigned int refusals_left;

static notrace struct page *no_page(void)
{
	return NULL;
}

static notrace void refuse_page(unsigned long ip, unsigned long parent, struct ftrace_ops *op,
				struct ftrace_regs *fregs)
{
	if (!in_task() || current->flags & PF_MEMALLOC ||
	    task_top() - ftrace_regs_get_stack_pointer(fregs) < depth ||
	    !gfpflags_allow_blocking((__force gfp_t)ftrace_regs_get_argument(fregs, 0)))
		return;
	if (!READ_ONCE(starved) && !cmpxchg(&starved, NULL, current))
		refusals_left = forced++ ? REFUSALS : FIRST_REFUSALS;
	if (READ_ONCE(starved) != current)
		return;
	if (refusals_left--)
		ftrace_regs_set_instruction_pointer(fregs, (unsigned long)no_page);
	else
		WRITE_ONCE(starved, NULL);
}

static struct ftrace_ops ops = { .func = refuse_page, .flags = FTRACE_OPS_FL_IPMODIFY };

static int __init starve_init(void)
{
	char name[] = "get_page_from_freelist";

	return ftrace_set_filter(&ops, name, strlen(name), 1) ?: register_ftrace_function(&ops);
}

static void __exit starve_exit(void)
{
	unregister_ftrace_function(&ops);
	ftrace_free_filter(&ops);
}

module_init(starve_init);
module_exit(starve_exit);

#endif

MODULE_DESCRIPTION("Forces deep allocations to reclaim, for stackhog's proof");
MODULE_LICENSE("GPL");
