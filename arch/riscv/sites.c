// SPDX-License-Identifier: GPL-2.0
/*
 * riscv64: find the instruction in a function that ftrace patches, which is called its
 * site.
 *
 * Context: any.
 */

#include "arch.h"

/* ftrace's call is an auipc and a jalr. The site is the jalr in newer kernels, else the auipc. */
#ifdef MCOUNT_AUIPC_SIZE
#define SITE_OFFSET MCOUNT_AUIPC_SIZE
#else
#define SITE_OFFSET 0
#endif

/* A traced function starts with a nop, or with the auipc t0 of a call. */
unsigned long arch_function_site(unsigned long start)
{
	u16 half[2];

	if (!read_code(half, start, sizeof(half)))
		return 0;
	return (half[0] == 0x0013 && !half[1]) || (half[0] & 0xfff) == 0x297 ?
	       start + SITE_OFFSET : 0;
}

/* With CALL_OPS, @callsite is the address of an ftrace_ops pointer just before the function. */
unsigned long arch_ftrace_site(unsigned long callsite)
{
	return callsite + SITE_OFFSET + (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) ? 8 : 0);
}
