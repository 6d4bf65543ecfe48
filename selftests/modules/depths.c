// SPDX-License-Identifier: GPL-2.0
/* Calls at a chosen depth, up to the end of the stack and past it. */

#include "test.h"

static whole long descend_by(long bytes, bool call)
{
	char *hole = __builtin_alloca(bytes);
	unsigned long sp = real_sp(hole);

	if (call) {
		note_sp(sp);
		target();
	}
	keep(hole);
	return task_top() - sp;
}

/* Call target() with the stack pointer at @depth, rounded up to 16. Return that depth. */
whole long descend(long depth)
{
	long bytes = ALIGN(depth - descend_by(16, false), 16) + 16;
	unsigned long flags;

	if (bytes < 16)
		return -ERANGE;
	local_irq_save(flags);
	depth = descend_by(bytes, true);
	local_irq_restore(flags);
	return depth;
}

int run_deep(long depth)
{
	return descend(depth) < 0 ? -ERANGE : 0;
}

/* count is the bytes that were really left at the call, which are no more than @left. */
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
	/* Without a guard page an overflow has no outcome that could be tested. */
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
