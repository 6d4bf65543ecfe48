// SPDX-License-Identifier: GPL-2.0
/*
 * Overflow a stack on purpose, to get a real oops. Load this only in a guest.
 *
 * The recursion passes through ts_kmp.ko, which calls back for the text to
 * search. The oops therefore has frames of a module as a distribution ships it.
 */
#include <linux/err.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/textsearch.h>

static struct ts_config *search;

/* Tell the harness how far the stack really moves in one turn. */
static noinline void measure_turn(const char *path)
{
	static unsigned long previous;
	static unsigned int turns;

	if (++turns == 2)
		pr_emerg("crasher: a turn takes %lu bytes\n", previous - (unsigned long)path);
	previous = (unsigned long)path;
}

static noinline unsigned int walk_child(void)
{
	struct ts_state state;
	char name[200];

	barrier_data(name);
	return textsearch_find(search, &state);
}

static unsigned int walk_node(unsigned int consumed, const u8 **text, struct ts_config *config,
			      struct ts_state *state)
{
	char path[1000];

	measure_turn(path);
	return walk_child();
}

static int crasher_thread(void *unused)
{
	return walk_child();
}

static int __init crasher_init(void)
{
	search = textsearch_prepare("kmp", "x", 1, GFP_KERNEL, 0);
	if (IS_ERR(search))
		return PTR_ERR(search);

	search->get_next_block = walk_node;
	return PTR_ERR_OR_ZERO(kthread_run(crasher_thread, NULL, "crasher"));
}
module_init(crasher_init);

MODULE_DESCRIPTION("Overflow a kernel stack");
MODULE_LICENSE("GPL");
