// SPDX-License-Identifier: GPL-2.0
/* Calls at a chosen depth, up to the end of the stack and past it. */

#include "test.h"

#define STRIDE 512

static long descend_step(long depth);

static whole long descend_stride(long depth)
{
	char locals[STRIDE - 128] untouched;

	keep(locals);
	depth = descend_step(depth);
	keep(locals);
	return depth;
}

/* Keep this frame as small as possible, since its size is the precision of descend(). */
static whole long descend_step(long depth)
{
	unsigned long sp = real_sp(0);
	long short_by = depth - (task_top() - sp);

	if (short_by > 0) {
		depth = short_by > STRIDE ? descend_stride(depth) : descend_step(depth);
	} else {
		note_sp(sp);
		target();
		depth = task_top() - real_sp(0);
	}
	barrier();
	return depth;
}

/* Call target() with the stack pointer at @depth or just beyond. Return how deep that was. */
whole long descend(long depth)
{
	unsigned long flags;

	local_irq_save(flags);
	depth = descend_step(depth);
	local_irq_restore(flags);
	return depth;
}

int run_deep(long depth)
{
	descend(depth);
	return 0;
}

/* Call target() with at most @left bytes of stack free. facts.count is how many there were. */
int run_brink(long left)
{
	long usable = bytes_left(task_top());

	facts.count = usable - descend(usable - left);
	return 0;
}

int run_damage(long unused)
{
	unsigned long *marker = end_of_stack(current);

	*marker = ~*marker;
	descend(THREAD_SIZE / 2);
	*marker = ~*marker;
	return 0;
}

static whole void overflow_step(void)
{
	char locals[700];

	keep(locals);
	/* Without a guard page an overflow would only corrupt memory, so panic instead. */
	if (!IS_ENABLED(CONFIG_VMAP_STACK) && bytes_left(real_sp(locals)) < THREAD_SIZE / 2)
		panic("stackhog_test: in place of an overflow");
	if (READ_ONCE(facts.count) >= 0)
		overflow_step();
	keep(locals);
}

int run_overflow(long unused)
{
	facts.count = 0;
	overflow_step();
	return -EIO;
}
