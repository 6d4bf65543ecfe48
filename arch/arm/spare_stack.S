/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit Arm: call a function on another stack. Context: the CPU is claimed. */

#include <linux/linkage.h>
#include <asm/assembler.h>

	.text

SYM_FUNC_START(arch_call_on_stack)
	push	{r4, lr}
	mov	r4, sp
	mov	sp, r0
	badr	lr, 1f
	ret	r1
1:	mov	sp, r4
	pop	{r4, pc}
SYM_FUNC_END(arch_call_on_stack)
