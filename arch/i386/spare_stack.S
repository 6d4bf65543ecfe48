/* SPDX-License-Identifier: GPL-2.0 */
/* i386: call a function on another stack. Context: the CPU is claimed. */

#include <linux/linkage.h>
#include <asm/nospec-branch.h>

	.text

SYM_FUNC_START(arch_call_on_stack)
	pushl	%ebp
	movl	%esp, %ebp
	movl	%eax, %esp
	CALL_NOSPEC edx
	leave
	RET
SYM_FUNC_END(arch_call_on_stack)
