// SPDX-License-Identifier: GPL-2.0
/*
 * arm64: find the instruction in a function that ftrace patches, which is called its site.
 *
 * Context: any.
 */

#include "arch.h"

#define BTI_C		0xd503245f
#define MOV_X9_LR	0xaa1e03e9

static bool read_word(unsigned long address, u32 *word)
{
	__le32 code;

	if (!read_code(&code, address, sizeof(code)))
		return false;
	*word = le32_to_cpu(code);
	return true;
}

/* The site follows the function's `mov x9, lr`. A BTI landing pad may come before that. */
unsigned long arch_function_site(unsigned long start)
{
	u32 word;

	if (read_word(start, &word) && word == BTI_C)
		start += 4;
	return read_word(start, &word) && word == MOV_X9_LR ? start + 4 : 0;
}

/* With CALL_OPS, @callsite is the address of an ftrace_ops pointer just before the function. */
unsigned long arch_ftrace_site(unsigned long callsite)
{
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
		return arch_function_site(callsite + 8);
	return callsite + 4;
}
