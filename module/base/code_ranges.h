/* SPDX-License-Identifier: GPL-2.0 */
/* Which addresses are code, and which code is the tracer's. */
#ifndef STACKHOG_CODE_RANGES_H
#define STACKHOG_CODE_RANGES_H

#include "base/symbols.h"

struct ftrace_ops;

/* How many of stackhog's ftrace_ops may have a trampoline at one time. */
#define NR_TRAMPOLINES 2

/* The kernel's code lies within kernel_text, and every module's within module_text. */
extern struct extent kernel_text, module_text;

static inline bool may_be_code(unsigned long address)
{
	return range_holds(&kernel_text, address) || range_holds(&module_text, address);
}

/* In process context. */
void code_ranges_init(void);
void code_ranges_add_module(const struct extent *range);
void code_ranges_set_trampoline(unsigned int which, const struct ftrace_ops *ops);

/* In any context. */
const struct extent *trampoline_range(unsigned int which);
bool is_own_code(unsigned long address);
bool is_tracer_code(unsigned long address);

#endif
