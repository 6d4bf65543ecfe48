// SPDX-License-Identifier: GPL-2.0
/*
 * ppc64le: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

#define LINKS	BIT(0)		/* a branch that is a call */

static bool decode(const struct code *code, code_addr_t address, struct decoder *decoder,
		   struct instruction *insn)
{
	u32 word;

	if (!read_native32(code, address, &word))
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

const struct isa isa_ppc64le = {
	.decode = decode,
	.call_before = call_in_word_before,
};
