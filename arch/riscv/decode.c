// SPDX-License-Identifier: GPL-2.0
/*
 * riscv64: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

#define RA	1
#define SP	2
#define S0	8

/* @bits bits of @word from bit @from, moved to bit @to. */
#define MOVE(word, from, bits, to) ((((word) >> (from)) & (BIT(bits) - 1)) << (to))
#define FIELD(word, from, bits) MOVE(word, from, bits, 0)

static void jump(struct instruction *insn, enum flow flow, code_addr_t address, u32 offset,
		 int sign_bit)
{
	insn->flow = flow;
	insn->target = address + sign_extend32(offset, sign_bit);
}

static void add_to_sp(const struct decoder *decoder, struct instruction *insn, unsigned int rd, int value)
{
	if (rd == SP)
		insn->grow = -value;
	insn->links = decoder->link == S0 && rd == S0;
	insn->link_offset = value;
}

static void store_at_sp(const struct decoder *decoder, struct instruction *insn, unsigned int reg, int offset)
{
	insn->links = decoder->link == RA && reg == RA;
	insn->link_offset = offset;
}

static void load_constant(struct decoder *decoder, unsigned int reg, long value)
{
	decoder->reg = reg;
	decoder->value = value;
}

static void decode_short(u32 w, code_addr_t address, struct decoder *decoder,
			 struct instruction *insn)
{
	unsigned int rd = FIELD(w, 7, 5), rs2 = FIELD(w, 2, 5);
	int small = sign_extend32(MOVE(w, 12, 1, 5) | rs2, 5);

	switch (w & 0xe003) {
	case 0x0000:	/* c.addi4spn */
		add_to_sp(decoder, insn, 8 + FIELD(w, 2, 3), MOVE(w, 11, 2, 4) | MOVE(w, 7, 4, 6) |
						    MOVE(w, 6, 1, 2) | MOVE(w, 5, 1, 3));
		break;
	case 0x0001:	/* c.addi */
		if (rd == SP)
			add_to_sp(decoder, insn, SP, small);
		else if (rd == decoder->reg)
			decoder->value += small;
		break;
	case 0x6001:	/* c.addi16sp, c.lui */
		if (rd == SP)
			add_to_sp(decoder, insn, SP, sign_extend32(MOVE(w, 12, 1, 9) | MOVE(w, 6, 1, 4) |
							  MOVE(w, 5, 1, 6) | MOVE(w, 3, 2, 7) |
							  MOVE(w, 2, 1, 5), 9));
		else
			load_constant(decoder, rd, small * 4096L);
		break;
	case 0xa001:	/* c.j */
		jump(insn, FLOW_JUMP, address,
		     MOVE(w, 12, 1, 11) | MOVE(w, 11, 1, 4) | MOVE(w, 9, 2, 8) | MOVE(w, 8, 1, 10) |
		     MOVE(w, 7, 1, 6) | MOVE(w, 6, 1, 7) | MOVE(w, 3, 3, 1) | MOVE(w, 2, 1, 5), 11);
		break;
	case 0xc001:	/* c.beqz */
	case 0xe001:	/* c.bnez */
		jump(insn, FLOW_BRANCH, address,
		     MOVE(w, 12, 1, 8) | MOVE(w, 10, 2, 3) | MOVE(w, 5, 2, 6) | MOVE(w, 3, 2, 1) |
		     MOVE(w, 2, 1, 5), 8);
		break;
	case 0x6002:	/* c.ldsp */
		insn->unlinks = rd == decoder->link;
		break;
	case 0xe002:	/* c.sdsp */
		store_at_sp(decoder, insn, rs2, MOVE(w, 10, 3, 3) | MOVE(w, 7, 3, 6));
		break;
	case 0x8002:	/* c.jr, c.jalr, c.add */
		if (rd && !rs2)
			insn->flow = w & BIT(12) ? FLOW_CALL_INDIRECT : FLOW_LEAVE;
		else if ((w & BIT(12)) && rd == SP && rs2 == decoder->reg)
			add_to_sp(decoder, insn, SP, decoder->value);
		break;
	}
}

static void decode_long(u32 w, code_addr_t address, struct decoder *decoder,
			struct instruction *insn)
{
	unsigned int rd = FIELD(w, 7, 5), rs1 = FIELD(w, 15, 5), rs2 = FIELD(w, 20, 5);
	unsigned int funct = FIELD(w, 12, 3);
	int immediate = (s32)w >> 20;

	switch (w & 0x7f) {
	case 0x37:	/* lui */
		load_constant(decoder, rd, (s32)(w & 0xfffff000));
		break;
	case 0x17:	/* auipc */
		load_constant(decoder, rd, address + (s32)(w & 0xfffff000));
		break;
	case 0x13:	/* addi */
		if (!funct && rs1 == SP)
			add_to_sp(decoder, insn, rd, immediate);
		else if (!funct && rs1 == decoder->reg && rd == rs1)
			decoder->value += immediate;
		break;
	case 0x33:	/* add */
		if (!funct && !(w >> 25) && rd == SP && rs1 == SP && rs2 == decoder->reg)
			add_to_sp(decoder, insn, SP, decoder->value);
		break;
	case 0x03:	/* ld */
		insn->unlinks = funct == 3 && rs1 == SP && rd == decoder->link;
		break;
	case 0x23:	/* sd */
		if (funct == 3 && rs1 == SP)
			store_at_sp(decoder, insn, rs2, (immediate & ~31) | rd);
		break;
	case 0x63:
		jump(insn, FLOW_BRANCH, address, MOVE(w, 31, 1, 12) | MOVE(w, 25, 6, 5) |
						 MOVE(w, 8, 4, 1) | MOVE(w, 7, 1, 11), 12);
		break;
	case 0x6f:	/* jal */
		if (!rd || rd == RA)
			jump(insn, rd ? FLOW_CALL : FLOW_JUMP, address,
			     MOVE(w, 31, 1, 20) | MOVE(w, 21, 10, 1) | MOVE(w, 20, 1, 11) |
			     MOVE(w, 12, 8, 12), 20);
		break;
	case 0x67:	/* jalr */
		if (!funct && (!rd || rd == RA))
			insn->flow = rd ? FLOW_CALL_INDIRECT : FLOW_LEAVE;
		break;
	}
}

static bool decode(const struct code *code, code_addr_t address, struct decoder *decoder,
		   struct instruction *insn)
{
	u8 bytes[4];

	if (!code->read(code, address, bytes, 2))
		return false;
	decoder->link = code->isa == &isa_riscv64_fp ? S0 : RA;
	insn->flow = FLOW_ONWARD;
	insn->length = (bytes[0] & 3) == 3 ? 4 : 2;
	if (insn->length == 2)
		decode_short(little_endian(bytes, 2), address, decoder, insn);
	else if (code->read(code, address + 2, bytes + 2, 2))
		decode_long(little_endian(bytes, 4), address, decoder, insn);
	else
		return false;
	return true;
}

static enum flow call_before(const struct code *code, code_addr_t address, code_addr_t *target)
{
	u32 first, last;

	if ((address & 1) || !read_le32(code, address - 8, &first) ||
	    !read_le32(code, address - 4, &last))
		return FLOW_ONWARD;

	/* auipc ra, then jalr ra from it */
	if ((first & 0xfff) == 0x097 && (last & 0xfffff) == 0x080e7) {
		*target = address - 8 + (s32)(first & 0xfffff000) + ((s32)last >> 20);
		return FLOW_CALL;
	}
	if ((last & 3) == 3 && call_at(code, address - 4, target) != FLOW_ONWARD)
		return call_at(code, address - 4, target);
	return FIELD(last, 16, 2) == 3 ? FLOW_ONWARD : call_at(code, address - 2, target);
}

const struct isa isa_riscv64 = {
	.decode = decode,
	.call_before = call_before,
};

const struct isa isa_riscv64_fp = {
	.decode = decode,
	.call_before = call_before,
};
