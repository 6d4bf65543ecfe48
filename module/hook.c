// SPDX-License-Identifier: GPL-2.0
/*
 * What runs on the traced function's stack: the depth test, and the way into
 * check_stack(). That stack may have a few hundred bytes left, so nothing here
 * has locals that need memory, and the arguments go to per-CPU storage.
 */

#include <linux/irqflags.h>

#include "hook.h"

/*
 * With less than this left, check_stack() runs on the spare stack. So does every
 * capture, or it would overwrite stale addresses and push the watermark down.
 */
#define RESERVE (THREAD_SIZE / 4)

static bool paused __read_mostly;

/* Keep calls out of check_stack(). Those already in it are not waited for. */
void hook_pause(bool pause)
{
	/* What was changed during a pause must be seen by the calls after it. */
	smp_store_release(&paused, pause);
}

static __always_inline bool has_room(struct task_struct *task, unsigned long sp)
{
	return task && sp - (unsigned long)task_stack_page(task) - RESERVE <= THREAD_SIZE - RESERVE;
}

/*
 * Interrupts go off without lockdep's knowledge: telling it takes stack, and
 * needs RCU, which may not be watching. So it is kept from looking, too.
 */
static __always_inline bool enter(unsigned long *flags)
{
	if (!arch_percpu_ready())
		return false;
	if (in_nmi()) {
		this_cpu_inc(stackhog_cpu.counters[MISSED_NMI]);
		return false;
	}

	raw_local_irq_save(*flags);
	/* The acquire pairs with the release in hook_pause(). */
	if (raw_cpu_read(stackhog_cpu.busy) || oops_in_progress || smp_load_acquire(&paused)) {
		raw_local_irq_restore(*flags);
		return false;
	}
	raw_cpu_write(stackhog_cpu.busy, true);
	barrier();
	return true;
}

static __always_inline void check_and_leave(struct stackhog_cpu *cpu, unsigned long flags)
{
	lockdep_off();
	cpu->may_capture = !ARCH_SPARE_STACK;
	if (!ARCH_SPARE_STACK) {
		check_stack();
	} else if (!(has_room(current, cpu->at.sp) || has_room(cpu->next, cpu->at.sp)) ||
		   !check_stack()) {
		cpu->may_capture = true;
		arch_check_stack_on((unsigned long)cpu->spare_stack + THREAD_SIZE);
	}
	lockdep_on();

	barrier();
	raw_cpu_write(stackhog_cpu.busy, false);
	raw_local_irq_restore(flags);
}

static noinline void from_callback(unsigned long ip, unsigned long parent, bool mark_only,
				   struct ftrace_regs *fregs)
{
	struct stackhog_cpu *cpu;
	unsigned long flags;

	if (!enter(&flags))
		return;
	cpu = raw_cpu_ptr(&stackhog_cpu);
	cpu->mark_only = mark_only;
	cpu->at.ip = ip;
	cpu->at.parent = parent;
	arch_position(&cpu->at, fregs);
	check_and_leave(cpu, flags);
}

/* Where the direct trampoline goes when its depth test fails. */
void hook_direct(unsigned long ip, unsigned long parent, unsigned long sp, unsigned long fp)
{
	struct stackhog_cpu *cpu;
	unsigned long flags;

	if (!enter(&flags))
		return;
	cpu = raw_cpu_ptr(&stackhog_cpu);
	cpu->mark_only = false;
	cpu->at.ip = ip;
	cpu->at.parent = parent;
	cpu->at.sp = sp;
	cpu->at.fp = fp;
	check_and_leave(cpu, flags);
}

/*
 * Preemption is allowed here. A task that migrates halfway reads a window into
 * another task's stack, and so only takes the slow way.
 */
static __always_inline bool in_window(const struct window *window, unsigned long sp)
{
	return sp - window->low < window->span;
}

void hook_callback(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		   struct ftrace_regs *fregs)
{
	const struct window *windows = raw_cpu_ptr(&stackhog_cpu)->windows;
	unsigned long sp = arch_hook_sp(fregs);
	unsigned int i;

	if (likely(in_window(&windows[0], sp)))
		return;
	for (i = 1; i < NR_WATCHES; i++)
		if (in_window(&windows[i], sp))
			return;
	from_callback(ip, parent, false, fregs);
}

/* Hooked into the functions that `through` names, whatever the filter says. */
void hook_marker(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		 struct ftrace_regs *fregs)
{
	from_callback(ip, parent, true, fregs);
}
