// SPDX-License-Identifier: GPL-2.0
/*
 * MicroBlaze: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

#define SP	1
#define LINK	15
#define FP	19

#define OPCODE(word)	((word) >> 26)
#define RD(word)	(((word) >> 21) & 31)
#define RA(word)	(((word) >> 16) & 31)

enum opcode {
	ADDK = 0x04, RSUBK = 0x05, ADDIK = 0x0c, BR = 0x26, IMM = 0x2c, RTSD = 0x2d, BRI = 0x2e,
	BCCI = 0x2f, LWI = 0x3a, SWI = 0x3e,
};

/* In the RA field of a branch, and for DELAY the RD field of a conditional one. */
#define DELAY		BIT(4)
#define ABSOLUTE	BIT(3)
#define AND_LINK	BIT(2)

static bool read_word(const struct code *code, code_addr_t address, u32 *word)
{
	return read_native32(code, (u32)address & ~3U, word);
}

/* An IMM just before an instruction supplies the upper half of its operand. */
static s32 operand(const struct code *code, code_addr_t address, u32 word)
{
	u32 before;

	if (read_word(code, address - 4, &before) && OPCODE(before) == IMM)
		return before << 16 | (u16)word;
	return (s16)word;
}

static void decode_frame(const struct code *code, code_addr_t address, u32 word,
			 struct instruction *insn)
{
	if (RD(word) == SP && OPCODE(word) <= RSUBK)
		insn->sp = OPCODE(word) == ADDK && RA(word) == FP && !(u16)word ?
			   SP_RESTORED : SP_COMPUTED;
	if (RA(word) != SP)
		return;
	if (OPCODE(word) == ADDIK && RD(word) == SP)
		insn->grow = -operand(code, address, word);
	insn->links = OPCODE(word) == SWI && RD(word) == LINK && !(u16)word;
	insn->unlinks = OPCODE(word) == LWI && RD(word) == LINK;
}

/* Return whether there is a delay slot. */
static bool decode_flow(const struct code *code, code_addr_t address, u32 word,
			struct instruction *insn)
{
	switch (OPCODE(word)) {
	case RTSD:
		insn->flow = FLOW_LEAVE;
		return true;
	case BCCI:
		insn->flow = FLOW_BRANCH;
		insn->target = address + operand(code, address, word);
		return RD(word) & DELAY;
	case BRI:
		insn->target = (RA(word) & ABSOLUTE ? 0 : address) + operand(code, address, word);
		if (!(RA(word) & AND_LINK))
			insn->flow = FLOW_JUMP;
		else if (RD(word) == LINK)
			insn->flow = FLOW_CALL;
		return RA(word) & DELAY;
	case BR:
		if (!(RA(word) & AND_LINK))
			insn->flow = FLOW_LEAVE;
		else if (RD(word) == LINK)
			insn->flow = FLOW_CALL_INDIRECT;
		return RA(word) & DELAY;
	}
	return false;
}

/* A branch and its delay slot count as one, since no exception comes between them. */
static bool decode(const struct code *code, code_addr_t address,
		   struct decoder *decoder __always_unused, struct instruction *insn)
{
	u32 word;

	if (!read_word(code, address, &word))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;
	if (decode_flow(code, address, word, insn)) {
		address += 4;
		insn->length += 4;
		if (!read_word(code, address, &word))
			return false;
	}
	insn->target = (u32)insn->target;
	decode_frame(code, address, word, insn);
	return true;
}

/* r15 holds the address of the call itself, and a return adds 8. */
static enum flow call_before(const struct code *code, code_addr_t address, code_addr_t *target)
{
	enum flow flow = call_at(code, address, target);

	return flow != FLOW_UNKNOWN && !(address & 3) ? flow : FLOW_ONWARD;
}

const struct isa isa_microblaze = {
	.decode = decode,
	.call_before = call_before,
};
