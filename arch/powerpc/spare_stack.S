/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ppc64le: call a function on the spare stack. The back chain leads to the old one.
 *
 * Context: the CPU is claimed.
 */

#include <asm/ppc_asm.h>

/* The smallest frame of the ELFv2 ABI, and where a callee saves the link register in it. */
#define MIN_FRAME	32
#define LR_SAVE		16

/* The callee is in this module, so it leaves r2 as it is. Its global entry needs r12. */
_GLOBAL(arch_call_on_stack)
	mflr	r0
	std	r0, LR_SAVE(r1)
	stdu	r1, -MIN_FRAME(r3)
	mr	r1, r3
	mr	r12, r4
	mtctr	r12
	bctrl
	ld	r1, 0(r1)
	ld	r0, LR_SAVE(r1)
	mtlr	r0
	blr
