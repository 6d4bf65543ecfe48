/* SPDX-License-Identifier: GPL-2.0 */
/* Which addresses are code, and which code is the tracer's. */
#ifndef STACKHOG_TEXT_H
#define STACKHOG_TEXT_H

#include "record.h"
#include "symbols.h"

/* The kernel's code lies within text_kernel, and the modules' within text_modules. */
extern struct extent text_kernel, text_modules;

static inline bool text_plausible(unsigned long address)
{
	return range_holds(&text_kernel, address) || range_holds(&text_modules, address);
}

void text_init(void);
void text_add_module(const struct extent *range);
void text_set_trampoline(unsigned int which, const struct ftrace_ops *ops);
bool text_is_tracer(unsigned long address);
bool text_interrupted_tracer(const struct stack *stack);
bool text_beneath_tracer(const struct record *record, unsigned long *missed);

#endif
