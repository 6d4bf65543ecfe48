// SPDX-License-Identifier: GPL-2.0
/*
 * Which addresses are code, and which code is the tracer's. A capture has no
 * symbols, so both are found at load and kept as ranges.
 */

#include <linux/ctype.h>
#include <linux/glob.h>
#include <asm/irq_regs.h>

#include "arch.h"
#include "text.h"

/* How far to look for ftrace's code: from the start of text, and around its API. */
#define ENTRY_CODE_REACH	SZ_1M
#define LIST_CODE_REACH		SZ_32K

struct extent text_kernel __read_mostly, text_modules __read_mostly;

/* The trampolines of our two callbacks, this module, then ftrace's own code. */
#define OWN_TEXT 2
static struct extent tracer[16];
static unsigned int nr_tracer = OWN_TEXT;

static const char *const ftrace_code[] = {
	"ftrace_*caller*", "ftrace_*call", "ftrace_common*", "_mcount",
	"*ftrace_ops_list_func", "ftrace_ops_no_ops", "ftrace_ops_test", "call_direct_funcs",
};

static bool __init is_kernel_symbol(struct symbol *symbol, unsigned long address)
{
	return symbol_find(symbol, address) && !symbol->module;
}

/* The kernel's symbols begin with its text, so bisect for the lowest. */
static unsigned long __init find_text_start(struct symbol *symbol)
{
	unsigned long known = (unsigned long)dereference_function_descriptor(schedule);
	unsigned long step;

	for (step = SZ_256M; step; step /= 2)
		if (is_kernel_symbol(symbol, known - step))
			known -= step;
	return known;
}

static bool __init is_ftrace_code(const char *name)
{
	unsigned int i;

	if (!strstr(name, "ftrace_") && !strstr(name, "call_direct") && !strstr(name, "_mcount"))
		return false;
	/* These patch the calls; they are not on the way of one. */
	if (strstr(name, "able_") || strstr(name, "make_") || strstr(name, "modify_"))
		return false;
	for (i = 0; i < ARRAY_SIZE(ftrace_code); i++)
		if (glob_match(ftrace_code[i], name))
			return true;
	return false;
}

static void __init find_ftrace_code(struct symbol *symbol, struct extent rest)
{
	while (symbol_next(symbol, &rest)) {
		struct extent *last = &tracer[nr_tracer - 1];

		if (!is_ftrace_code(symbol->name))
			continue;
		/* It is all in one file. */
		rest.size = min_t(unsigned long, rest.size, 2 * LIST_CODE_REACH);
		if (last->start + last->size == symbol->range.start)
			last->size += symbol->range.size;
		else if (nr_tracer < ARRAY_SIZE(tracer))
			tracer[nr_tracer++] = symbol->range;
	}
}

void __init text_init(void)
{
	static struct symbol scratch __initdata;
	unsigned long api = (unsigned long)dereference_function_descriptor(ftrace_set_filter);

	/*
	 * The end of text is not exported, but read-only data follows it
	 * everywhere. resolve() weeds out the part of that which this lets in.
	 */
	text_kernel.start = find_text_start(&scratch);
	text_kernel.size = (unsigned long)_ctype - text_kernel.start;

	tracer[nr_tracer++] = (struct extent){ (unsigned long)compat_text_base(THIS_MODULE),
					      compat_text_size(THIS_MODULE) };
	find_ftrace_code(&scratch, (struct extent){ text_kernel.start, ENTRY_CODE_REACH });
	find_ftrace_code(&scratch, (struct extent){ api - LIST_CODE_REACH, 2 * LIST_CODE_REACH });
}

/* text_modules only grows, and at no moment loses what it held. */
void text_add_module(const struct extent *range)
{
	unsigned long start = range->start, end = range->start + range->size;

	if (!range->size)
		return;
	if (text_modules.size) {
		start = min(start, text_modules.start);
		end = max(end, text_modules.start + text_modules.size);
	}
	WRITE_ONCE(text_modules.size, end - start);
	WRITE_ONCE(text_modules.start, start);
}

/* Some architectures give each ftrace_ops a trampoline of its own. */
void text_set_trampoline(unsigned int which, const struct ftrace_ops *ops)
{
	WRITE_ONCE(tracer[which].size, 0);
	if (!ops)
		return;
	WRITE_ONCE(tracer[which].start, ops->trampoline);
	WRITE_ONCE(tracer[which].size, ops->trampoline_size);
}

bool text_is_tracer(unsigned long address)
{
	unsigned int i;

	for (i = 0; i < nr_tracer; i++)
		if (range_holds(&tracer[i], address))
			return true;
	return false;
}

/*
 * Whether the interrupt being handled arrived in the hook, on this stack. That
 * takes no walk, and so it can be told cheaply and where there is no walker.
 */
bool text_interrupted_tracer(const struct stack *stack)
{
	struct pt_regs *regs = get_irq_regs();

	return regs && stack_holds(stack, (unsigned long)regs) && !user_mode(regs) &&
	       text_is_tracer(instruction_pointer(regs));
}

/*
 * Whether the tracer has frames on this stack, which would then count towards
 * its depth. An interrupt in the hook goes to @missed, and so does the work of
 * another tracer's callback. stackhog's own work does not.
 */
bool text_beneath_tracer(const struct record *record, unsigned long *missed)
{
	bool interrupted = false;
	unsigned int i;

	for_each_row(i, record) {
		unsigned long address = record->stack_dump_trace[i];

		interrupted |= record->kind[i] == ROW_INTERRUPTED;
		if (text_is_tracer(address)) {
			*missed += interrupted || !range_holds(&tracer[OWN_TEXT], address);
			return true;
		}
	}
	return false;
}
