// SPDX-License-Identifier: GPL-2.0
/* ppc64le: the instructions that make frames and calls. */

#include <linux/bitops.h>

#include "arch.h"

#define LINKS	BIT(0)		/* a branch that is a call */

bool arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn)
{
	u32 word;

	if (!read_code(&word, address, sizeof(word)))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;

	if ((word & 0xfc000002) == 0x48000000) {		/* b, bl */
		insn->flow = word & LINKS ? FLOW_CALL : FLOW_JUMP;
		insn->target = address + sign_extend32(word & ~3, 25);
	} else if ((word & 0xfc000003) == 0x40000000) {		/* bc */
		insn->flow = FLOW_BRANCH;
		insn->target = address + (s16)(word & ~3);
	} else if ((word & 0xfffffbfe) == 0x4e800020) {		/* blr, bctr, and their calls */
		insn->flow = word & LINKS ? FLOW_CALL_INDIRECT : FLOW_LEAVE;
	} else if ((word & 0xffff0003) == 0xf8210001) {		/* stdu r1, N(r1) */
		insn->grow = -(s16)(word & ~3);
	} else if ((word & 0xffff0000) == 0x38210000) {		/* addi r1, r1, N */
		insn->grow = -(s16)word;
		insn->unlinks = true;
	} else if ((word & 0xfc1fffff) == 0x7c0802a6) {		/* mflr */
		decoder->reg = (word >> 21) & 31;
		decoder->value = true;
	} else if ((word & 0xfc1f0003) == 0xf8010000) {		/* std rN, D(r1) */
		insn->links = decoder->value && decoder->reg == ((word >> 21) & 31);
	}
	return true;
}
