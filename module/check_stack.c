// SPDX-License-Identifier: GPL-2.0
/*
 * A call fell outside this CPU's windows. Find the stack that it is on, record
 * it if it is a new maximum, and open a window for the calls to come.
 *
 * Interrupts are off and any lock may be held, the scheduler's included. So
 * nothing here allocates, sleeps, formats or wakes a task.
 */

#include <linux/rcupdate.h>

#include "control.h"
#include "hook.h"
#include "records.h"
#include "tasks.h"
#include "text.h"
#include "through.h"
#include "warn.h"

static bool on_stack_of(struct task_struct *task, unsigned long sp)
{
	return task && sp - (unsigned long)task_stack_page(task) - 1 < THREAD_SIZE;
}

static void watch_task(struct stackhog_cpu *cpu, struct task_struct *task)
{
	struct watch *watch = &cpu->watches[0];

	if (watch->stack.base == (unsigned long)task_stack_page(task))
		return;
	cpu->windows[0].span = 0;
	task_stack_at(&watch->stack, task_stack_page(task));
	watch->mark = through_recall(&watch->stack);
}

/*
 * Interrupt stacks are not exported. Each is learnt from the first call made
 * on it, which also covers the CPUs that come online later.
 */
static int find_irq_watch(struct stackhog_cpu *cpu)
{
	int i;

	for (i = 1; i < NR_WATCHES; i++) {
		struct watch *watch = &cpu->watches[i];

		if (stack_holds(&watch->stack, cpu->at.sp))
			return i;
		if (watch->stack.top)
			continue;
		if (!rcu_is_watching() || !arch_irq_stack(&cpu->at, &watch->stack))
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
		return records_threshold(IRQ_STACK, NULL);
	if (control_held_by(task))
		return ULONG_MAX;
	tasks_read_name(task, &name);
	return records_threshold(TASK_STACK, &name);
}

static noinline void sample(struct stackhog_cpu *cpu, struct watch *watch, enum stack_kind type)
{
	struct record *record = cpu->scratch;
	bool warn;

	/* Unwinders look modules up under RCU. */
	if (!rcu_is_watching() || !cpu_online(raw_smp_processor_id())) {
		cpu->counters[MISSED_RCU]++;
		return;
	}

	capture_begin(record, current, &watch->stack, cpu->at.sp);
	record->stack = type;
	record->damaged = type == TASK_STACK && task_stack_end_corrupted(current);
	capture_frames(record, &cpu->at, &watch->stack);
	if (text_beneath_tracer(record, &cpu->counters[MISSED_IN_HOOK]))
		return;

	/* The words are the dear part. Rows that were walked can answer without them. */
	if (record->walked && !through_confirm(watch, record))
		return;
	capture_words(record, cpu->at.sp, &watch->stack);
	if (!record->walked && !through_confirm(watch, record))
		return;

	cpu->counters[CAPTURES]++;
	watch->threshold = record->depth;
	warn = warn_is_due(record);
	record->warn = warn;
	records_commit(&cpu->scratch);
	if (warn)
		warn_later();
}

static void open_window(struct window *window, const struct watch *watch)
{
	const struct stack *stack = &watch->stack;
	unsigned long low = stack->base + 1, high = stack->top + 1;

	if (watch->mark != MARK_CLEAR) {
		low = stack->top - min(watch->threshold, stack->top - low);
		high = min(high, watch->mark);
	}
	window->low = low;
	WRITE_ONCE(window->span, high > low ? high - low : 0);
}

/* Returns false if it must be called again, on the spare stack. */
bool check_stack(void)
{
	struct stackhog_cpu *cpu = raw_cpu_ptr(&stackhog_cpu);
	struct task_struct *task = NULL;
	struct watch *watch;
	unsigned long depth;
	int i = 0;

	/* In the middle of a switch, some architectures change stacks before current. */
	if (on_stack_of(current, cpu->at.sp))
		task = current;
	else if (on_stack_of(cpu->next, cpu->at.sp))
		task = cpu->next;

	if (task)
		watch_task(cpu, task);
	else
		i = find_irq_watch(cpu);
	if (i < 0) {
		cpu->counters[MISSED_OTHER_STACK]++;
		return true;
	}

	watch = &cpu->watches[i];
	depth = watch->stack.top - cpu->at.sp;
	through_step(watch, &cpu->at);

	/* Another CPU may have raised the threshold since the window was opened. */
	if (!READ_ONCE(cpu->windows[i].span) ||
	    (watch->mark != MARK_CLEAR && depth > watch->threshold))
		watch->threshold = find_threshold(task);

	if (watch->mark != MARK_CLEAR && depth > watch->threshold && !cpu->mark_only) {
		if (task && task != current)
			cpu->counters[MISSED_OTHER_STACK]++;
		else if (text_interrupted_tracer(&watch->stack))
			cpu->counters[MISSED_IN_HOOK]++;
		else if (cpu->may_capture)
			sample(cpu, watch, task ? TASK_STACK : IRQ_STACK);
		else
			return false;
	}

	open_window(&cpu->windows[i], watch);
	if (task && tasks_renaming(task))
		WRITE_ONCE(cpu->windows[i].span, 0);
	return true;
}
