/* SPDX-License-Identifier: GPL-2.0 */
/* A record: one captured stack, with who and when. */
#ifndef STACKHOG_RECORD_H
#define STACKHOG_RECORD_H

#include <linux/compiler.h>
#include <linux/sched.h>
#include <linux/types.h>

enum stack_kind { TASK_STACK, IRQ_STACK, NR_STACK_KINDS };

enum context { IN_TASK, IN_SOFTIRQ, IN_HARDIRQ };

struct stack {
	unsigned long base;	/* the lowest address */
	unsigned long end;	/* the lowest that frames may use */
	unsigned long top;	/* one past the highest */
};

/* A function as it is entered, or as it was interrupted. */
struct position {
	unsigned long ip;
	unsigned long parent;	/* where it will return to */
	unsigned long sp;
	unsigned long fp;
};

/*
 * What an entry of a record is. A capture leaves, in this order and each part
 * innermost first: what the walker found, the return addresses that return
 * hooks hold, and the other words on the stack that point into code. resolve()
 * changes entries in place until only rows, STALE and DROPPED are left.
 */
enum kind {
	ROW_ENTERED,		/* the traced function */
	ROW_INTERRUPTED,	/* from saved registers; may have no frame yet */
	ROW_LINK,		/* a caller whose address was still in a register */
	ROW_FRAME,		/* a caller whose address was on the stack */
	ROW_GUESSED,		/* the likeliest of several words */
	RAW_LINK,		/* the link register, which may or may not be a row */
	RAW_REGS,		/* saved registers found by searching; then RAW_LINK */
	RAW_GRAPH,		/* an address that function_graph holds */
	RAW_PROBE,		/* an address that a kretprobe holds */
	RAW_WORD,
	STALE,
	DROPPED,
};

/* Every word of a stack can be an entry; a few more come from registers. */
#define MAX_ENTRIES (THREAD_SIZE / sizeof(long) + 16)

typedef typeof(__builtin_choose_expr(THREAD_SIZE <= U16_MAX, (u16)0, (u32)0)) depth_t;

/* Padded with zeroes, so that two can be compared a word at a time. */
union task_name {
	char text[TASK_COMM_LEN];
	unsigned long words[TASK_COMM_LEN / sizeof(long)];
};

struct record {
	union task_name comm;
	pid_t pid;
	unsigned int cpu;
	u64 time;
	enum stack_kind stack;
	enum context context;
	unsigned int depth;
	unsigned int stack_size;
	int headroom;
	bool walked;		/* the walker reached the top of the stack */
	bool approximate;
	bool damaged;		/* the end-of-stack marker is gone */
	bool warn;		/* still to be written to the kernel log */

	unsigned int nr_entries;
	unsigned long stack_dump_trace[MAX_ENTRIES];
	/* A row's depth, or for a word the depth at which it lies. */
	depth_t stack_trace_index[MAX_ENTRIES];
	u8 kind[MAX_ENTRIES];
};

static inline bool is_row(const struct record *record, unsigned int i)
{
	return record->kind[i] <= ROW_GUESSED;
}

/* The first row at or after entry @i, or nr_entries. */
static inline unsigned int next_row(const struct record *record, unsigned int i)
{
	while (i < record->nr_entries && !is_row(record, i))
		i++;
	return i;
}

#define for_each_row(i, record) \
	for (i = next_row(record, 0); i < (record)->nr_entries; i = next_row(record, i + 1))

static inline void record_add(struct record *record, enum kind kind,
			      unsigned long address, unsigned int depth)
{
	unsigned int i = record->nr_entries;

	if (i == MAX_ENTRIES)
		return;
	record->stack_dump_trace[i] = address;
	record->stack_trace_index[i] = depth;
	record->kind[i] = kind;
	record->nr_entries++;
}

/* What lies below the end-of-stack marker of a task's stack. */
#define STACK_RESERVED (IS_ENABLED(CONFIG_THREAD_INFO_IN_TASK) ? 0 : sizeof(struct thread_info))

static inline void task_stack_at(struct stack *stack, const void *base)
{
	stack->base = (unsigned long)base;
	stack->end = stack->base + STACK_RESERVED;
	stack->top = stack->base + THREAD_SIZE;
}

/* Whether @sp is a stack pointer into @stack, which an empty one's top is. */
static __always_inline bool stack_holds(const struct stack *stack, unsigned long sp)
{
	return sp > stack->base && sp <= stack->top;
}

/* Whether @size bytes at @address can be read from @stack, at or above @low. */
static inline bool stack_spans(const struct stack *stack, unsigned long low,
			       unsigned long address, size_t size)
{
	return address >= low && address <= stack->top - size &&
	       IS_ALIGNED(address, sizeof(long));
}

/* Other functions' frames hold KASAN's red zones. */
static inline unsigned long stack_word(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
}

#define saved_reg(regs, field) stack_word((unsigned long)&(regs)->field)

static inline void task_name_get(union task_name *name, const struct task_struct *task)
{
	unsigned int i;
	char c = 1;

	for (i = 0; i < TASK_COMM_LEN; i++) {
		c = c && i < TASK_COMM_LEN - 1 ? READ_ONCE(task->comm[i]) : 0;
		name->text[i] = c;
	}
}

static inline bool task_name_equal(const union task_name *a, const union task_name *b)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(a->words); i++)
		if (a->words[i] != b->words[i])
			return false;
	return true;
}

#endif
