// SPDX-License-Identifier: GPL-2.0
/*
 * How much of its stack a task has ever written to. The kernel zeroes a stack
 * when it makes one, so the first word past the end marker that is not zero is
 * the high-water mark.
 */

#include <linux/magic.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/uaccess.h>

#include "compat.h"
#include "usage.h"

static bool is_unused(unsigned long word)
{
	return !word || word == COMPAT_STACK_POISON;
}

/* @copy is the whole of a task's stack, or that stack itself. */
unsigned int usage_of_copy(const void *copy, bool *damaged)
{
	unsigned long top = (unsigned long)copy + THREAD_SIZE;
	unsigned long at = (unsigned long)copy + STACK_RESERVED;

	*damaged = stack_word(at) != STACK_END_MAGIC;
	if (*damaged)
		return THREAD_SIZE;

	/* Every exit pays for this, so go by fours while they are all zero. */
	for (at += sizeof(long); at + 4 * sizeof(long) <= top; at += 4 * sizeof(long))
		if (stack_word(at) | stack_word(at + sizeof(long)) |
		    stack_word(at + 2 * sizeof(long)) | stack_word(at + 3 * sizeof(long)))
			break;
	while (at < top && is_unused(stack_word(at)))
		at += sizeof(long);
	return top - at;
}

/*
 * A reference to a task does not pin its stack, and a module can't pin it
 * either. So copy it without faulting, and believe the copy only if the stack
 * was still the task's afterwards. A dead task is on the other list already.
 */
bool usage_copy_stack(struct task_struct *task, void *copy)
{
	void *stack = READ_ONCE(task->stack);

	if (!stack || copy_from_kernel_nofault(copy, stack, THREAD_SIZE))
		return false;
	/* The copy comes before the checks. */
	smp_rmb();
#ifdef CONFIG_THREAD_INFO_IN_TASK
	if (!refcount_read(&task->stack_refcount))
		return false;
#endif
	return !(compat_task_state(task) & TASK_DEAD);
}

/* Take references to at most @capacity tasks, and return how many there are. */
static unsigned int collect(struct usage *tasks, unsigned int capacity)
{
	struct task_struct *process, *task;
	unsigned int count = 0;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (count < capacity)
			tasks[count].task = get_task_struct(task);
		count++;
	}
	rcu_read_unlock();
	return count;
}

static int deepest_first(const void *left, const void *right)
{
	const struct usage *a = left, *b = right;

	return (int)b->used - (int)a->used ?: a->pid - b->pid;
}

static void measure(struct census *census, void *copy)
{
	unsigned int i, kept = 0;
	bool damaged;

	for (i = 0; i < census->count; i++) {
		struct task_struct *task = census->tasks[i].task;
		struct usage *usage = &census->tasks[kept];

		if (usage_copy_stack(task, copy)) {
			usage->used = usage_of_copy(copy, &damaged);
			usage->pid = task_pid_nr(task);
			usage->task = task;
			task_name_get(&usage->comm, task);
			kept++;
		} else {
			put_task_struct(task);
		}
		cond_resched();
	}
	census->count = kept;
}

int census_take(struct census *census)
{
	void *copy = kvmalloc(THREAD_SIZE, GFP_KERNEL);
	unsigned int count = collect(NULL, 0), capacity;

	if (!copy)
		return -ENOMEM;
	for (;;) {
		capacity = count + count / 8 + 64;
		census->tasks = kvmalloc_array(capacity, sizeof(*census->tasks), GFP_KERNEL);
		if (!census->tasks) {
			kvfree(copy);
			return -ENOMEM;
		}
		count = collect(census->tasks, capacity);
		census->count = min(count, capacity);
		if (count <= capacity)
			break;
		census_free(census);
	}

	measure(census, copy);
	kvfree(copy);
	sort(census->tasks, census->count, sizeof(*census->tasks), deepest_first, NULL);
	return 0;
}

void census_free(struct census *census)
{
	while (census->count) {
		put_task_struct(census->tasks[--census->count].task);
		cond_resched();
	}
	kvfree(census->tasks);
}
