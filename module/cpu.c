// SPDX-License-Identifier: GPL-2.0
/* The per-CPU state: its spare stack, and what other CPUs may do to it. */

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/smp.h>

#include "cpu.h"

DEFINE_PER_CPU_ALIGNED(struct stackhog_cpu, stackhog_cpu);

/*
 * Where stacks are aligned to twice their size, exception entry takes a stack
 * pointer with bit THREAD_SHIFT set for an overflow. So a spare stack is the
 * lower half of a block of that alignment.
 */
static void *alloc_spare_stack(void)
{
	void *block = alloc_pages_exact(PAGE_ALIGN(2 * THREAD_SIZE), GFP_KERNEL);

	if (block && THREAD_SIZE >= PAGE_SIZE)
		free_pages_exact(block + THREAD_SIZE, THREAD_SIZE);
	return block;
}

int cpus_init(void)
{
	int cpu;

	BUILD_BUG_ON(offsetof(struct stackhog_cpu, windows));
	BUILD_BUG_ON(ARCH_DIRECT && sizeof(struct window) != WINDOW_LOW(1));

	if (!ARCH_SPARE_STACK)
		return 0;
	for_each_possible_cpu(cpu) {
		per_cpu(stackhog_cpu, cpu).spare_stack = alloc_spare_stack();
		if (!per_cpu(stackhog_cpu, cpu).spare_stack) {
			cpus_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

void cpus_exit(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (per_cpu(stackhog_cpu, cpu).spare_stack)
			free_pages_exact(per_cpu(stackhog_cpu, cpu).spare_stack, THREAD_SIZE);
}

size_t cpus_memory(void)
{
	return num_possible_cpus() *
	       (sizeof(struct stackhog_cpu) + ARCH_SPARE_STACK * PAGE_ALIGN(THREAD_SIZE));
}

unsigned long cpus_count(enum counter counter)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu(stackhog_cpu, cpu).counters[counter]);
	return sum;
}

static void close_windows(struct stackhog_cpu *cpu, bool forget_marks)
{
	unsigned int i;

	for (i = 0; i < NR_WATCHES; i++) {
		WRITE_ONCE(cpu->windows[i].span, 0);
		if (forget_marks)
			WRITE_ONCE(cpu->watches[i].mark, ULONG_MAX);
	}
}

static void close_own_windows(void *forget_marks)
{
	close_windows(this_cpu_ptr(&stackhog_cpu), forget_marks);
}

/*
 * check_stack() runs with interrupts off, so once the IPIs are answered, none
 * that began earlier is still running. The loop is for CPUs that are offline.
 */
static void close_all_windows(bool forget_marks)
{
	int cpu;

	for_each_possible_cpu(cpu)
		close_windows(per_cpu_ptr(&stackhog_cpu, cpu), forget_marks);
	on_each_cpu(close_own_windows, (void *)(unsigned long)forget_marks, true);
}

/* Needed when a threshold goes down. One that goes up is found out in passing. */
void cpus_close_windows(void)
{
	close_all_windows(false);
}

void cpus_forget_marks(void)
{
	close_all_windows(true);
}
