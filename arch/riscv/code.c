// SPDX-License-Identifier: GPL-2.0
/* riscv64: the instructions that make frames and calls. */

#include <linux/bitops.h>

#include "arch.h"

#define RA	1
#define SP	2
#define S0	8

/* What links a frame: s0 for the walker, or the saved ra for the search. */
#define LINK_REG (ARCH_WALKS ? S0 : RA)

/* @bits bits of @word from bit @from, moved to bit @to. */
#define MOVE(word, from, bits, to) ((((word) >> (from)) & (BIT(bits) - 1)) << (to))
#define FIELD(word, from, bits) MOVE(word, from, bits, 0)

static void jump(struct instruction *insn, enum flow flow, unsigned long address, u32 offset,
		 int sign_bit)
{
	insn->flow = flow;
	insn->target = address + sign_extend32(offset, sign_bit);
}

static void add_to_sp(struct instruction *insn, unsigned int rd, int value)
{
	if (rd == SP)
		insn->grow = -value;
	insn->links = ARCH_WALKS && rd == S0;
	insn->link_offset = value;
}

static void store_at_sp(struct instruction *insn, unsigned int reg, int offset)
{
	insn->links = !ARCH_WALKS && reg == RA;
	insn->link_offset = offset;
}

static void load_constant(struct decoder *decoder, unsigned int reg, long value)
{
	decoder->reg = reg;
	decoder->value = value;
}

static void decode_short(u32 w, unsigned long address, struct decoder *decoder,
			 struct instruction *insn)
{
	unsigned int rd = FIELD(w, 7, 5), rs2 = FIELD(w, 2, 5);
	int small = sign_extend32(MOVE(w, 12, 1, 5) | rs2, 5);

	switch (w & 0xe003) {
	case 0x0000:	/* c.addi4spn */
		add_to_sp(insn, 8 + FIELD(w, 2, 3), MOVE(w, 11, 2, 4) | MOVE(w, 7, 4, 6) |
						    MOVE(w, 6, 1, 2) | MOVE(w, 5, 1, 3));
		break;
	case 0x0001:	/* c.addi */
		if (rd == SP)
			add_to_sp(insn, SP, small);
		else if (rd == decoder->reg)
			decoder->value += small;
		break;
	case 0x6001:	/* c.addi16sp, c.lui */
		if (rd == SP)
			add_to_sp(insn, SP, sign_extend32(MOVE(w, 12, 1, 9) | MOVE(w, 6, 1, 4) |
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
		insn->unlinks = rd == LINK_REG;
		break;
	case 0xe002:	/* c.sdsp */
		store_at_sp(insn, rs2, MOVE(w, 10, 3, 3) | MOVE(w, 7, 3, 6));
		break;
	case 0x8002:	/* c.jr, c.jalr, c.add */
		if (rd && !rs2)
			insn->flow = w & BIT(12) ? FLOW_CALL_INDIRECT : FLOW_LEAVE;
		else if ((w & BIT(12)) && rd == SP && rs2 == decoder->reg)
			add_to_sp(insn, SP, decoder->value);
		break;
	}
}

static void decode_long(u32 w, unsigned long address, struct decoder *decoder,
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
			add_to_sp(insn, rd, immediate);
		else if (!funct && rs1 == decoder->reg && rd == rs1)
			decoder->value += immediate;
		break;
	case 0x33:	/* add */
		if (!funct && !(w >> 25) && rd == SP && rs1 == SP && rs2 == decoder->reg)
			add_to_sp(insn, SP, decoder->value);
		break;
	case 0x03:	/* ld */
		insn->unlinks = funct == 3 && rs1 == SP && rd == LINK_REG;
		break;
	case 0x23:	/* sd */
		if (funct == 3 && rs1 == SP)
			store_at_sp(insn, rs2, (immediate & ~31) | rd);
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

bool arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn)
{
	u16 half[2];

	if (!read_code(&half[0], address, 2))
		return false;
	insn->flow = FLOW_ONWARD;
	insn->length = (half[0] & 3) == 3 ? 4 : 2;
	if (insn->length == 2)
		decode_short(half[0], address, decoder, insn);
	else if (read_code(&half[1], address + 2, 2))
		decode_long(half[0] | (u32)half[1] << 16, address, decoder, insn);
	else
		return false;
	return true;
}

enum flow arch_call_before(unsigned long address, unsigned long *target)
{
	u16 half[4];
	u32 first, last;

	if ((address & 1) || !read_code(half, address - 8, sizeof(half)))
		return FLOW_ONWARD;
	first = half[0] | (u32)half[1] << 16;
	last = half[2] | (u32)half[3] << 16;

	/* auipc ra, then jalr ra from it */
	if ((first & 0xfff) == 0x097 && (last & 0xfffff) == 0x080e7) {
		*target = address - 8 + (s32)(first & 0xfffff000) + ((s32)last >> 20);
		return FLOW_CALL;
	}
	if ((last & 3) == 3 && decode_call(address - 4, target) != FLOW_ONWARD)
		return decode_call(address - 4, target);
	return (half[3] & 3) == 3 ? FLOW_ONWARD : decode_call(address - 2, target);
}

/* Newer kernels name the jalr of the pair as the site, and older ones the auipc. */
#ifdef MCOUNT_AUIPC_SIZE
#define SITE_OFFSET MCOUNT_AUIPC_SIZE
#else
#define SITE_OFFSET 0
#endif

/* A traced function starts with a nop, or with the auipc t0 of a call. */
unsigned long arch_function_site(unsigned long start)
{
	u16 half[2];

	if (!read_code(half, start, sizeof(half)))
		return 0;
	return (half[0] == 0x0013 && !half[1]) || (half[0] & 0xfff) == 0x297 ?
	       start + SITE_OFFSET : 0;
}

/* With CALL_OPS, a callsite is the ops pointer that lies before the function. */
unsigned long arch_ftrace_site(unsigned long callsite)
{
	return callsite + SITE_OFFSET + (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) ? 8 : 0);
}
