// SPDX-License-Identifier: GPL-2.0
/*
 * arm64: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

#define FP	29
#define SP	31

#define FIELD(word, low, bits)	(((word) >> (low)) & (BIT(bits) - 1))
#define SIGNED(word, low, bits)	(sign_extend32((word) >> (low), (bits) - 1))

static void decode_flow(u32 word, code_addr_t address, struct instruction *insn)
{
	if ((word & 0x7c000000) == 0x14000000) {		/* b, bl */
		insn->flow = word & BIT(31) ? FLOW_CALL : FLOW_JUMP;
		insn->target = address + 4 * SIGNED(word, 0, 26);
	} else if ((word & 0xff000000) == 0x54000000 ||		/* b.cond */
		   (word & 0x7e000000) == 0x34000000) {		/* cbz, cbnz */
		insn->flow = FLOW_BRANCH;
		insn->target = address + 4 * SIGNED(word, 5, 19);
	} else if ((word & 0x7e000000) == 0x36000000) {		/* tbz, tbnz */
		insn->flow = FLOW_BRANCH;
		insn->target = address + 4 * SIGNED(word, 5, 14);
	} else if ((word & 0xfffffc1f) == 0xd63f0000) {		/* blr */
		insn->flow = FLOW_CALL_INDIRECT;
	} else if ((word & 0xffbff000) == 0xd61f0000) {		/* br, ret, retaa */
		insn->flow = FLOW_LEAVE;
	}
}

static void decode_frame(u32 word, struct decoder *decoder, struct instruction *insn)
{
	unsigned int rd = FIELD(word, 0, 5), rn = FIELD(word, 5, 5);
	int sign = word & BIT(30) ? 1 : -1;			/* of sub against add */

	if ((word & 0x7f800000) == 0x52800000) {		/* movz */
		decoder->reg = rd;
		decoder->value = (u64)FIELD(word, 5, 16) << (16 * FIELD(word, 21, 2));
	}
	if (rn != SP)
		return;

	if ((word & 0xbf800000) == 0x91000000) {		/* add, sub #imm */
		int value = FIELD(word, 10, 12) << (word & BIT(22) ? 12 : 0);

		if (rd == SP)
			insn->grow = sign * value;
		insn->links = rd == FP && sign < 0;
		insn->link_offset = value;
	} else if ((word & 0xbfe0fc1f) == 0x8b20601f) {		/* add, sub sp, sp, xN */
		if (FIELD(word, 16, 5) == decoder->reg)
			insn->grow = sign * decoder->value;
	} else if ((word & 0xfe000000) == 0xa8000000) {		/* stp, ldp */
		if (word & BIT(23))
			insn->grow = -8 * SIGNED(word, 15, 7);
		insn->unlinks = (word & BIT(22)) && rd == FP;
	} else if ((word & 0xffa00400) == 0xf8000400) {		/* str, ldr with write-back */
		insn->grow = -SIGNED(word, 12, 9);
	}
}

static bool decode(const struct code *code, code_addr_t address, struct decoder *decoder,
		   struct instruction *insn)
{
	u32 word;

	if (!read_le32(code, address, &word))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;
	decode_flow(word, address, insn);
	decode_frame(word, decoder, insn);
	return true;
}

const struct isa isa_arm64 = {
	.decode = decode,
	.call_before = call_in_word_before,
};
