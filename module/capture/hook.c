// SPDX-License-Identifier: GPL-2.0
/*
 * The test of each traced call against the windows, and the way into check_stack().
 *
 * Context: any, on the traced function's stack. That may have only a few hundred
 * bytes left, so nothing here has locals that need memory.
 */

#include "base/percpu.h"
#include "capture/check_stack.h"
#include "capture/hook.h"

/*
 * With less than this left, check_stack() runs on the spare stack. So does every
 * capture, or it would overwrite stale addresses and push the watermark down.
 */
#define RESERVE (THREAD_SIZE / 4)

static __always_inline bool has_room(struct task_struct *task, unsigned long sp)
{
	return task && sp - (unsigned long)task_stack_page(task) - RESERVE <= THREAD_SIZE - RESERVE;
}

static __always_inline struct cpu_work *enter(unsigned long *flags)
{
	if (!arch_percpu_ready())
		return NULL;
	if (in_nmi()) {
		cpu_count(MISSED_NMI);
		return NULL;
	}
	return cpu_try_claim(flags);
}

static __always_inline void check_and_leave(struct cpu_work *work, unsigned long flags)
{
	const struct stackhog_cpu *cpu = container_of(work, struct stackhog_cpu, work);

	work->followed = false;
	work->may_capture = !ARCH_SPARE_STACK || !arch_spare_stack_is_safe();
	if (!ARCH_SPARE_STACK || !arch_spare_stack_is_safe()) {
		check_stack();
	} else if (!(has_room(current, work->at.sp) || has_room(cpu->next, work->at.sp)) ||
		   !check_stack()) {
		work->may_capture = true;
		arch_call_on_stack((unsigned long)cpu->spare_stack + THREAD_SIZE, check_stack);
	}
	cpu_release(flags);
}

/*
 * A stack that has another tracer's frames on it is never recorded, and so it never raises
 * a threshold. Without this test, each call of that tracer's would cost a walk.
 */
static __always_inline bool is_tracers_call(void)
{
	if (likely(!arch_percpu_ready() || !compat_in_other_tracer()))
		return false;
	cpu_count(MISSED_IN_HOOK);
	return true;
}

static __always_inline void from_callback(unsigned long ip, unsigned long parent, bool marker,
					  struct ftrace_regs *fregs)
{
	unsigned long flags;
	struct cpu_work *work = enter(&flags);

	if (!work)
		return;
	work->marker = marker;
	work->at.ip = ip;
	work->at.parent = parent;
	arch_position(&work->at, fregs);
	if (marker && work->at.sp)
		arch_arguments(work->arguments, &work->at, fregs);
	check_and_leave(work, flags);
}

/* This is a function of its own so that a call inside a window saves no registers. */
static noinline void outside_windows(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
				     struct ftrace_regs *fregs)
{
	if (!is_tracers_call())
		from_callback(ip, parent, false, fregs);
}

/* The direct trampoline comes here with a call that is outside the windows. */
void hook_direct(unsigned long ip, unsigned long parent, unsigned long sp, unsigned long fp)
{
	unsigned long flags;
	struct cpu_work *work = is_tracers_call() ? NULL : enter(&flags);

	if (!work)
		return;
	work->marker = false;
	work->at.ip = ip;
	work->at.parent = parent;
	work->at.sp = sp;
	work->at.fp = fp;
	check_and_leave(work, flags);
}

/*
 * Preemption is allowed here. A task that migrates halfway reads the window of
 * another task's stack, and so does no worse than take the slow path.
 */
static __always_inline bool in_window(const struct window *window, unsigned long sp)
{
	return sp - window->low < window->span;
}

void hook_callback(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		   struct ftrace_regs *fregs)
{
	const struct window *windows = cpu_state()->windows;
	unsigned long sp = arch_hook_sp(fregs);
	unsigned int i;

	if (likely(in_window(&windows[0], sp)))
		return;
	for (i = 1; i < NR_WATCHES; i++)
		if (in_window(&windows[i], sp))
			return;
	outside_windows(ip, parent, ops, fregs);
}

/* This is hooked into the functions that set marks, whatever the filter says. */
void hook_marker(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		 struct ftrace_regs *fregs)
{
	from_callback(ip, parent, true, fregs);
}
