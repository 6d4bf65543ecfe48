/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit Arm: call a function on another stack. Context: the CPU is claimed. */

#include <linux/linkage.h>
#include <asm/assembler.h>
#include <asm/unwind.h>

	.text

SYM_FUNC_START(arch_call_on_stack)
UNWIND(.fnstart)
UNWIND(.save {fp, lr})
	push	{fp, lr}
UNWIND(.setfp fp, sp)
	mov	fp, sp
	mov	sp, r0
	badr	lr, 1f
	ret	r1
1:	mov	sp, fp
	pop	{fp, pc}
UNWIND(.fnend)
SYM_FUNC_END(arch_call_on_stack)
