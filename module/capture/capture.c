// SPDX-License-Identifier: GPL-2.0
/* Copy from a stack what resolve() will need, and leave the thinking to it. */

#include <linux/trace_clock.h>

#include "hook.h"
#include "text.h"

void capture_begin(struct record *record, struct task_struct *task,
		   const struct stack *stack, unsigned long sp)
{
	task_name_get(&record->comm, task);
	record->pid = task_pid_nr(task);
	record->cpu = raw_smp_processor_id();
	record->time = trace_clock_local();
	record->stack = TASK_STACK;
	record->context = in_hardirq() ? IN_HARDIRQ : in_serving_softirq() ? IN_SOFTIRQ : IN_TASK;
	record->depth = stack->top - sp;
	record->stack_size = stack->top - stack->base;
	record->headroom = sp - stack->end;
	record->walked = false;
	record->approximate = false;
	record->damaged = false;
	record->warn = false;
	record->nr_entries = 0;
}

/* The real return addresses are to be had only now, while their calls last. */
static void capture_return_hooks(struct record *record)
{
	struct llist_node *node = NULL;
	int cursor = INT_MAX;
	unsigned long address;

	while ((address = compat_next_graph_return(&cursor)))
		record_add(record, RAW_GRAPH, arch_strip(address), 0);
	while ((address = compat_next_probe_return(&node)))
		record_add(record, RAW_PROBE, arch_strip(address), 0);
}

void capture_frames(struct record *record, const struct position *at, const struct stack *stack)
{
	record_add(record, ROW_ENTERED, at->ip, record->depth);
	record->walked = arch_walk(record, at, stack);
	if (!ARCH_UNDOES_HOOKS)
		capture_return_hooks(record);
}

/*
 * Add the words that point into code, other than the walker's own finds. They
 * are the stale addresses, and the material for rows where there is no walker.
 */
void capture_words(struct record *record, unsigned long sp, const struct stack *stack)
{
	unsigned int i = 0, nr_found = record->nr_entries;
	unsigned long address, top = stack->top;

	/* A task's stack begins with the registers of user space, which are not ours to show. */
	if (record->stack == TASK_STACK)
		top -= sizeof(struct pt_regs);

	for (address = ALIGN(sp, sizeof(long)); address < top; address += sizeof(long)) {
		unsigned long word = arch_strip(stack_word(address));
		unsigned int depth = stack->top - address;
		struct position at;

		if (!ARCH_WALKS && arch_saved_regs(address, stack, &at)) {
			record_add(record, RAW_REGS, at.ip, depth);
			record_add(record, RAW_LINK, at.parent, stack->top - at.sp);
		}
		if (!text_plausible(word))
			continue;

		while (i < nr_found && (record->kind[i] != ROW_FRAME ||
					record->stack_trace_index[i] > depth + ARCH_SLOT_OFFSET))
			i++;
		if (i == nr_found || record->stack_trace_index[i] != depth + ARCH_SLOT_OFFSET)
			record_add(record, RAW_WORD, word, depth);
	}
}
