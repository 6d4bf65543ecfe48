/* SPDX-License-Identifier: GPL-2.0 */
/* riscv64: call a function on another stack. Context: the CPU is claimed. */

#include <linux/linkage.h>

	.text

SYM_FUNC_START(arch_call_on_stack)
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	addi	s0, sp, 16
	mv	sp, a0
	jalr	a1
	addi	sp, s0, -16
	ld	ra, 8(sp)
	ld	s0, 0(sp)
	addi	sp, sp, 16
	ret
SYM_FUNC_END(arch_call_on_stack)
