/* SPDX-License-Identifier: GPL-2.0 */
/* riscv64: the way onto the spare stack. */

#include <linux/linkage.h>

	.text

SYM_FUNC_START(arch_check_stack_on)
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	addi	s0, sp, 16
	mv	sp, a0
	call	check_stack
	addi	sp, s0, -16
	ld	ra, 8(sp)
	ld	s0, 0(sp)
	addi	sp, sp, 16
	ret
SYM_FUNC_END(arch_check_stack_on)
