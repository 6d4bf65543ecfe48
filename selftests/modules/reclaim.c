// SPDX-License-Identifier: GPL-2.0
/* A deep allocation site and a deep shrinker, which can run apart or be made to meet. */

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sched/mm.h>

#include "compat.h"
#include "test.h"

/* The task whose reclaim the shrinker goes deep for, until it has. */
static struct task_struct *waiting;

static whole void shrinker_frame(void)
{
	char locals[THREAD_SIZE / 4];
	unsigned long flags;

	keep(locals);
	local_irq_save(flags);
	target();
	local_irq_restore(flags);
	keep(locals);
}

/* Like a file system's shrinker, this stays out of reclaim that may not enter one. */
static unsigned long count_objects(struct shrinker *shrinker, struct shrink_control *control)
{
	if (current == READ_ONCE(waiting) && control->gfp_mask & __GFP_FS) {
		shrinker_frame();
		WRITE_ONCE(waiting, NULL);
	}
	return 0;
}

/* Allocate once, or until the shrinker has run. */
static whole int allocation_site(gfp_t gfp)
{
	const unsigned int order = 2;
	struct page *page, *next;
	LIST_HEAD(pages);

	do {
		page = alloc_pages(gfp | __GFP_NOWARN, order);
		if (page)
			list_add(&page->lru, &pages);
	} while (page && READ_ONCE(waiting));
	list_for_each_entry_safe(page, next, &pages, lru) {
		list_del(&page->lru);
		__free_pages(page, order);
	}
	return READ_ONCE(waiting) ? -ENOMEM : 0;
}

static whole int allocate_at(long depth, gfp_t gfp)
{
	char locals[16];
	int err;

	err = task_top() - real_sp(locals) < depth ? allocate_at(depth, gfp) : allocation_site(gfp);
	keep(locals);
	return err;
}

/* This must not be able to start the OOM killer. */
#define GFP_SITE (GFP_KERNEL | __GFP_RETRY_MAYFAIL)

int run_allocate(long depth)
{
	return allocate_at(depth, GFP_SITE);
}

int run_atomic(long depth)
{
	return allocate_at(depth, GFP_ATOMIC);
}

int run_noio(long depth)
{
	return allocate_at(depth, GFP_NOIO);
}

int run_nofs_scope(long depth)
{
	unsigned int flags = memalloc_nofs_save();
	int err = allocate_at(depth, GFP_SITE);

	memalloc_nofs_restore(flags);
	return err;
}

/* Allocate at @depth until that enters reclaim, and reclaim enters the shrinker. */
int run_reclaim(long depth)
{
	struct shrinker *shrinker = add_shrinker(count_objects);
	int err;

	if (!shrinker)
		return -ENOMEM;
	WRITE_ONCE(waiting, current);
	err = allocate_at(depth, GFP_SITE);
	WRITE_ONCE(waiting, NULL);
	remove_shrinker(shrinker);
	return err;
}
