// SPDX-License-Identifier: GPL-2.0
/*
 * `through`: record only the stacks that one function or module is on.
 *
 * Only a walk can tell for certain, so each stack has a mark that says when one
 * is worth it: the function can be on the stack only while the stack pointer is
 * below the mark. Entering the function raises the mark to there. Its return is
 * not seen, but any call made at or above the mark shows that it has happened,
 * and so does a walk that fails to find it. Either clears the mark, and the
 * window then covers the whole stack until the function is entered again.
 *
 * ULONG_MAX is the mark of a stack of which nothing is known, and of every
 * stack while `through` is empty.
 *
 * Context: see through.h.
 */

#include <linux/hash.h>

#include "base/code_ranges.h"
#include "base/lock.h"
#include "capture/through.h"

#define SAVED_BITS 10

/* A name can belong to several static functions, each with a .cold part. */
static struct extent ranges[64];
static unsigned int nr_ranges;
static const struct pattern *wanted;
static bool active __read_mostly;

/*
 * The marks of tasks that are not running. A mark is an address in its stack,
 * and so its own key; the stack's base stands for MARK_CLEAR. A task whose
 * place was taken is unknown again, which costs it one walk.
 */
static unsigned long saved_marks[1 << SAVED_BITS];

static bool contains(unsigned long address)
{
	unsigned int i, count = READ_ONCE(nr_ranges);

	for (i = 0; i < count; i++)
		if (range_holds(&ranges[i], address))
			return true;
	return false;
}

void through_step(struct watch *watch, const struct position *at)
{
	if (!READ_ONCE(active))
		watch->mark = ULONG_MAX;
	else if (contains(at->ip))
		watch->mark = max(watch->mark, at->sp);
	else if (at->sp >= watch->mark)
		watch->mark = MARK_CLEAR;
}

/*
 * Without a walker, an address of the function on the stack may be an old one.
 * Follow the frames by their prologues: true if they pass the mark without
 * meeting the function, false if they meet it or can't be followed.
 */
static bool frames_miss(const struct watch *watch, const struct capture *capture)
{
	const struct stack *stack = &watch->stack;
	unsigned long limit = min(watch->mark, outermost_frame(stack));
	struct position at = {
		.ip = capture->stack_dump_trace[0],
		.sp = stack->top - capture->origin.depth,
	};

	while (!contains(at.ip)) {
		if (at.sp > limit)
			return true;
		if (!step_by_prologue(&at, stack))
			break;
		if (at.sp <= limit && !(may_be_code(at.ip) && follows_call(at.ip)))
			break;
	}
	return false;
}

static bool passes_through(const struct watch *watch, const struct capture *capture)
{
	unsigned int i;

	for (i = 0; i < capture->nr_entries; i++) {
		if (!contains(capture->stack_dump_trace[i]))
			continue;
		if (capture->kind[i] != ENTRY_WORD)
			return true;
		/* Whatever lies above the mark is left over from an earlier call. */
		return watch->stack.top - capture->stack_trace_index[i] <= watch->mark &&
		       !(ARCH_HOOK_AFTER_PROLOGUE && frames_miss(watch, capture));
	}
	return false;
}

bool through_confirm(struct watch *watch, const struct capture *capture)
{
	if (!READ_ONCE(active) || passes_through(watch, capture))
		return true;
	watch->mark = MARK_CLEAR;
	return false;
}

static unsigned long *saved_mark(const struct stack *stack)
{
	return &saved_marks[hash_long(stack->base / THREAD_SIZE, SAVED_BITS)];
}

void through_remember(const struct watch *watch)
{
	unsigned long *saved, mark;

	if (!READ_ONCE(active))
		return;
	saved = saved_mark(&watch->stack);
	mark = clamp(watch->mark, watch->stack.base, watch->stack.top - 1);
	if (READ_ONCE(*saved) != mark)
		WRITE_ONCE(*saved, mark);
}

unsigned long through_recall(const struct stack *stack)
{
	unsigned long mark = READ_ONCE(*saved_mark(stack));

	if (mark == stack->base)
		return MARK_CLEAR;
	return mark > stack->base && mark < stack->top ? mark : ULONG_MAX;
}

/* Captures go on meanwhile. An empty range holds nothing, so its size is set last. */
static void add_function(const struct extent *range)
{
	unsigned int i = 0;

	while (i < nr_ranges && ranges[i].size)
		i++;
	if (i == ARRAY_SIZE(ranges)) {
		pr_warn_ratelimited("through: only the first %u functions of that name count\n", i);
		return;
	}
	WRITE_ONCE(ranges[i].start, range->start);
	WRITE_ONCE(ranges[i].size, range->size);
	if (i == nr_ranges)
		WRITE_ONCE(nr_ranges, i + 1);
}

static void add_matches(struct extent rest)
{
	static struct symbol symbol;

	if (!*wanted->function) {
		add_function(&rest);
		return;
	}
	while (symbol_next(&symbol, &rest))
		if (symbol_is_part_of(symbol.name, wanted->function))
			add_function(&symbol.range);
}

void through_add_module(const struct loaded *loaded)
{
	if (!wanted || !pattern_covers_module(wanted, loaded->module->name))
		return;
	add_matches(loaded->text[CORE_TEXT]);
	add_matches(loaded->text[INIT_TEXT]);
}

void through_drop_range(const struct extent *range)
{
	unsigned int i;

	for (i = 0; i < nr_ranges; i++)
		if (range_holds(range, ranges[i].start))
			WRITE_ONCE(ranges[i].size, 0);
}

/*
 * Follow @patterns, which the caller keeps alive, knowing nothing of any stack.
 * If they are the same as before, their functions are not looked up again.
 */
void through_start(const struct patterns *patterns)
{
	const struct pattern *pattern = patterns ? patterns->list : NULL;
	struct loaded *loaded;

	if (pattern != wanted) {
		through_drop_range(&(struct extent){ 0, ULONG_MAX });
		WRITE_ONCE(nr_ranges, 0);
		wanted = pattern;
		if (wanted && !wanted->module)
			add_matches(kernel_text);
		for_each_loaded(loaded)
			through_add_module(loaded);
	}

	/* Paused, no CPU takes an old mark out of saved_marks[] or makes a new one. */
	cpus_pause();
	cpus_forget_marks();
	memset(saved_marks, 0, sizeof(saved_marks));
	WRITE_ONCE(active, !!wanted);
	cpus_resume();
}
