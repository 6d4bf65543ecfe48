// SPDX-License-Identifier: GPL-2.0
/* arm64: the instructions that make frames and calls, and ftrace's sites. */

#include <linux/bitops.h>

#include "arch.h"

#define FP	29
#define SP	31
#define BTI_C		0xd503245f
#define MOV_X9_LR	0xaa1e03e9

#define FIELD(word, low, bits)	(((word) >> (low)) & (BIT(bits) - 1))
#define SIGNED(word, low, bits)	((long)sign_extend32((word) >> (low), (bits) - 1))

static bool read_word(unsigned long address, u32 *word)
{
	__le32 code;

	if (!read_code(&code, address, sizeof(code)))
		return false;
	*word = le32_to_cpu(code);
	return true;
}

static void decode_flow(u32 word, unsigned long address, struct instruction *insn)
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
		decoder->value = FIELD(word, 5, 16) << (16 * FIELD(word, 21, 2));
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

bool arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn)
{
	u32 word;

	if (!read_word(address, &word))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;
	decode_flow(word, address, insn);
	decode_frame(word, decoder, insn);
	return true;
}

/* The site is the call after `mov x9, lr`, which a landing pad may precede. */
unsigned long arch_function_site(unsigned long start)
{
	u32 word;

	if (read_word(start, &word) && word == BTI_C)
		start += 4;
	return read_word(start, &word) && word == MOV_X9_LR ? start + 4 : 0;
}

/* With CALL_OPS, a callsite is the ops pointer that lies before the function. */
unsigned long arch_ftrace_site(unsigned long callsite)
{
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))
		return arch_function_site(callsite + 8);
	return callsite + 4;
}
