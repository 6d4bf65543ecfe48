// SPDX-License-Identifier: GPL-2.0
/*
 * Threads for the tests of watermarks: one that calls a leaf function with a big frame, and
 * any number that only sleep.
 */

#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "compat.h"
#include "test.h"

static struct task_struct **threads;
static long nr_threads;
static DECLARE_COMPLETION(filled);

/* Return the lowest address written. */
static whole notrace unsigned long fill_leaf(void)
{
	unsigned long buffer[4000 / sizeof(long)] untouched;
	unsigned long lowest = (unsigned long)buffer;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(buffer); i++)
		WRITE_ONCE(buffer[i], ~0UL);
	/* On PowerPC, the prologue also stores the back chain at the bottom of the frame. */
	if (IS_ENABLED(CONFIG_PPC))
		lowest = real_sp(buffer);
	/* On s390x it is the last word of the 160 bytes there. */
	if (IS_ENABLED(CONFIG_S390))
		lowest = real_sp(buffer) + 152;
	OPTIMIZER_HIDE_VAR(lowest);
	return lowest;
}

static whole void leaf_caller(void)
{
	char locals[THREAD_SIZE / 4];

	keep(locals);
	facts.depth = task_top() - fill_leaf();
	keep(locals);
}

static int sleeper(void *with_leaf)
{
	if (with_leaf) {
		local_irq_disable();
		leaf_caller();
		local_irq_enable();
		complete(&filled);
	}
	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

static int start(long count, void *with_leaf, const char *name)
{
	run_stop(0);
	threads = kvmalloc_array(count, sizeof(*threads), GFP_KERNEL);
	if (!threads)
		return -ENOMEM;
	for (; nr_threads < count; nr_threads++) {
		threads[nr_threads] = kthread_run(sleeper, with_leaf, "%s", name);
		if (IS_ERR(threads[nr_threads]))
			return PTR_ERR(threads[nr_threads]);
	}
	return 0;
}

/* Start the thread that calls the leaf. facts.count is its pid, and facts.depth its watermark. */
int run_leaf(long unused)
{
	int err = start(1, &filled, "leaf");

	if (err)
		return err;
	wait_for_completion(&filled);
	facts.count = threads[0]->pid;
	return 0;
}

int run_sleepers(long count)
{
	return start(count, NULL, "sleeper");
}

/* Let each thread run once. */
int run_wake(long unused)
{
	long i;

	for (i = 0; i < nr_threads; i++) {
		wake_up_process(threads[i]);
		while (task_run_state(threads[i]) == TASK_RUNNING)
			yield();
	}
	return 0;
}

int run_stop(long unused)
{
	while (nr_threads)
		kthread_stop(threads[--nr_threads]);
	kvfree(threads);
	threads = NULL;
	return 0;
}
