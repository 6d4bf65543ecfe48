// SPDX-License-Identifier: GPL-2.0
/*
 * A call fell outside this CPU's windows. Find the stack that it is on, capture
 * that if it sets a record, and open a window for the calls to come.
 *
 * Context: the CPU is claimed, and any lock may be held, the scheduler's included.
 * So nothing in this folder allocates, sleeps or wakes a task under a claim.
 */

#include <linux/rcupdate.h>

#include "base/lock.h"
#include "capture/check_stack.h"
#include "capture/deepest.h"
#include "capture/read_stack.h"
#include "capture/renames.h"
#include "capture/through.h"

static void watch_task(struct watch *watch, struct task_struct *task)
{
	if (watch->stack.base == (unsigned long)task_stack_page(task))
		return;
	cpu_set_window(0, 0, 0);
	task_stack_at(&watch->stack, task_stack_page(task));
	watch->mark = through_recall(&watch->stack);
}

/*
 * Interrupt stacks are not exported. Each is learnt from the first call made
 * on it, which also covers the CPUs that come online later.
 */
static int find_irq_watch(struct cpu_work *work)
{
	int i;

	for (i = 1; i < NR_WATCHES && work->at.sp; i++) {
		struct watch *watch = &work->watches[i];

		if (stack_holds(&watch->stack, work->at.sp))
			return i;
		if (watch->stack.top)
			continue;
		if (!rcu_is_watching() || !arch_irq_stack(&work->at, &watch->stack))
			break;
		watch->mark = ULONG_MAX;
		return i;
	}
	return -1;
}

/* @task is NULL for an interrupt stack. */
static unsigned long find_threshold(struct task_struct *task)
{
	union task_name name;

	if (!task)
		return deepest_threshold(IRQ_STACK, NULL);
	if (holds_stackhog_mutex(task))
		return ULONG_MAX;
	renames_read_name(task, &name);
	return deepest_threshold(TASK_STACK, &name);
}

static noinline void sample(struct cpu_work *work, struct watch *watch, enum stack_kind kind)
{
	struct capture *capture = work->capture;

	/* Unwinders look modules up under RCU. */
	if (!rcu_is_watching() || !cpu_online(raw_smp_processor_id())) {
		cpu_count(MISSED_RCU);
		return;
	}
	if (!capture_frames(capture, kind, &watch->stack, &work->at))
		return;

	/* Scanning for words costs the most, and a complete walk can answer without them. */
	if (capture->walked && !through_confirm(watch, capture))
		return;
	capture_words(capture, &watch->stack);
	if (!capture->walked && !through_confirm(watch, capture))
		return;

	cpu_count(CAPTURES);
	watch->threshold = capture->origin.depth;
	deepest_keep(capture);
}

static void open_window(unsigned int i, const struct watch *watch)
{
	const struct stack *stack = &watch->stack;
	unsigned long low = stack->base + 1, high = stack->top + 1;

	if (watch->mark != MARK_CLEAR) {
		low = stack->top - min(watch->threshold, stack->top - low);
		high = min(high, watch->mark);
	}
	cpu_set_window(i, low, high);
}

/* Returns false if it must be called again, on the spare stack. */
bool check_stack(void)
{
	const struct stackhog_cpu *cpu = cpu_state();
	struct cpu_work *work = cpu_work();
	struct task_struct *task = NULL;
	struct watch *watch;
	unsigned long depth;
	int i = 0;

	/* In the middle of a switch, some architectures change stacks before current. */
	if (on_stack_of(current, work->at.sp))
		task = current;
	else if (on_stack_of(cpu->next, work->at.sp))
		task = cpu->next;

	if (task)
		watch_task(&work->watches[0], task);
	else
		i = find_irq_watch(work);
	if (i < 0) {
		cpu_count(MISSED_OTHER_STACK);
		return true;
	}

	watch = &work->watches[i];
	depth = watch->stack.top - work->at.sp;
	through_step(watch, &work->at);

	/* Another CPU may have raised the threshold since the window was opened. */
	if (!READ_ONCE(cpu->windows[i].span) ||
	    (watch->mark != MARK_CLEAR && depth > watch->threshold))
		watch->threshold = find_threshold(task);

	if (watch->mark != MARK_CLEAR && depth > watch->threshold && !work->mark_only) {
		if (task && task != current)
			cpu_count(MISSED_OTHER_STACK);
		else if (interrupted_in_tracer(&watch->stack))
			cpu_count(MISSED_IN_HOOK);
		else if (work->may_capture)
			sample(work, watch, task ? TASK_STACK : IRQ_STACK);
		else
			return false;
	}

	open_window(i, watch);
	if (task && renames_pending(task))
		cpu_set_window(i, 0, 0);
	return true;
}
