/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit Arm: the way onto the spare stack. */

#include <linux/linkage.h>
#include <asm/assembler.h>

	.text

SYM_FUNC_START(arch_check_stack_on)
	push	{r4, lr}
	mov	r4, sp
	mov	sp, r0
	bl	check_stack
	mov	sp, r4
	pop	{r4, pc}
SYM_FUNC_END(arch_check_stack_on)
