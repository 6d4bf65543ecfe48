// SPDX-License-Identifier: GPL-2.0
/*
 * s390x: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

#define LINK		14
#define SP		15
#define ALWAYS		15
#define BACK_CHAIN	152
#define KPROBE		0x0002
/* A compiler stores the back chain within so many instructions of making the frame. */
#define CHAIN_REACH	16

struct fields {
	u8 bytes[6];
	u16 opcode;		/* with its second part, wherever that lies, in the lower byte */
	u8 r1, r2;		/* the two halves of the second byte */
	u8 base;
};

static s32 number(const struct fields *f, unsigned int from, unsigned int size)
{
	u32 value = 0;
	unsigned int i;

	for (i = 0; i < size; i++)
		value = value << 8 | f->bytes[from + i];
	return sign_extend32(value, 8 * size - 1);
}

static s32 short_displacement(const struct fields *f)
{
	return number(f, 2, 2) & 0xfff;
}

static s32 long_displacement(const struct fields *f)
{
	return number(f, 4, 1) * 4096 + short_displacement(f);
}

/* Return the instruction's length, or 0 if it cannot be read. */
static unsigned int split(const struct code *code, code_addr_t address, struct fields *f)
{
	unsigned int length;

	*f = (struct fields){};
	if (!code->read(code, address, f->bytes, 2))
		return 0;
	length = f->bytes[0] < 0x40 ? 2 : f->bytes[0] < 0xc0 ? 4 : 6;
	if (length > 2 && !code->read(code, address + 2, f->bytes + 2, length - 2))
		return 0;

	f->r1 = f->bytes[1] >> 4;
	f->r2 = f->bytes[1] & 15;
	f->base = f->bytes[2] >> 4;
	f->opcode = f->bytes[0] << 8;
	switch (f->bytes[0]) {
	case 0xa5: case 0xa7: case 0xc0: case 0xc2: case 0xcc:
		f->opcode |= f->r2;
		break;
	case 0x00: case 0xb2: case 0xb3: case 0xb9:
		f->opcode |= f->bytes[1];
		break;
	case 0xe3: case 0xeb: case 0xec:
		f->opcode |= f->bytes[5];
	}
	return length;
}

static enum flow by_mask(unsigned int mask)
{
	return mask == ALWAYS ? FLOW_JUMP : mask ? FLOW_BRANCH : FLOW_ONWARD;
}

/* A call that links another register than r14 is ftrace's, and is not seen by the function. */
static enum flow flow_of(const struct fields *f)
{
	switch (f->opcode) {
	case 0x0700:					/* bcr */
		return f->r1 == ALWAYS && f->r2 ? FLOW_LEAVE : FLOW_ONWARD;
	case 0x4700:					/* bc */
		return f->r1 == ALWAYS ? FLOW_LEAVE : FLOW_ONWARD;
	case 0x0d00:					/* basr */
		return f->r1 == LINK && f->r2 ? FLOW_CALL_INDIRECT : FLOW_ONWARD;
	case 0xa705: case 0xc005:			/* bras, brasl */
		return f->r1 == LINK ? FLOW_CALL : FLOW_ONWARD;
	case 0xa704: case 0xc004:			/* brc, brcl */
		return by_mask(f->r1);
	case 0xa706: case 0xa707: case 0xcc06:		/* on a count */
	case 0x8400: case 0x8500: case 0xec44: case 0xec45:	/* on an index */
	case 0xec64: case 0xec65: case 0xec76: case 0xec77:	/* on a comparison */
	case 0xec7c ... 0xec7f:
		return FLOW_BRANCH;
	}
	return FLOW_ONWARD;
}

static bool is_listed(const struct fields *f, unsigned int reg)
{
	return ((reg - f->r1) & 15) <= ((f->r2 - f->r1) & 15U);
}

/* la or lay into r15 */
static void decode_address(const struct fields *f, s32 displacement, struct instruction *insn)
{
	if (f->base == SP && !f->r2)
		insn->grow = -displacement;
	else
		insn->sp = SP_COMPUTED;
}

static void decode_frame(const struct fields *f, struct instruction *insn)
{
	bool to_sp = f->r1 == SP;

	switch (f->opcode) {
	case 0xa70b:					/* aghi */
		insn->grow = to_sp ? -number(f, 2, 2) : 0;
		break;
	case 0xc208:					/* agfi */
		insn->grow = to_sp ? 0U - number(f, 2, 4) : 0;
		break;
	case 0x4100:					/* la */
		if (to_sp)
			decode_address(f, short_displacement(f), insn);
		break;
	case 0xe371:					/* lay */
		if (to_sp)
			decode_address(f, long_displacement(f), insn);
		break;
	case 0xeb24:					/* stmg */
		insn->links = f->base == SP && is_listed(f, LINK);
		insn->link_offset = long_displacement(f) + 8 * ((LINK - f->r1) & 15);
		break;
	case 0xeb04:					/* lmg */
		insn->unlinks = is_listed(f, SP);
		insn->sp = insn->unlinks ? SP_RELEASED : SP_KEPT;
		break;
	case 0xe304:					/* lg, where r15 alone was saved */
		if (to_sp)
			insn->sp = f->base == SP ? SP_RELEASED : SP_COMPUTED;
		break;
	case 0xb3cd:					/* lgdr, where an FPR has kept it */
		insn->sp = f->bytes[3] >> 4 == SP ? SP_RELEASED : SP_KEPT;
		break;
	case 0xb904: case 0xb908: case 0xb909:		/* lgr, agr, sgr */
	case 0xb9e8: case 0xb9e9:			/* agrk, sgrk */
		insn->sp = f->bytes[3] >> 4 == SP ? SP_COMPUTED : SP_KEPT;
	}
}

static bool decode(const struct code *code, code_addr_t address,
		   struct decoder *decoder __always_unused, struct instruction *insn)
{
	struct fields f;
	bool far;

	insn->length = split(code, address, &f);
	if (!insn->length)
		return false;
	far = f.bytes[0] == 0xc0 || f.bytes[0] == 0xcc;
	insn->flow = flow_of(&f);
	insn->target = address + 2 * (s64)number(&f, 2, far ? 4 : 2);
	insn->probed = f.opcode == KPROBE;
	insn->stops = f.opcode == 0xaf00;		/* mc, for BUG() and WARN() */
	decode_frame(&f, insn);
	return true;
}

static enum flow call_before(const struct code *code, code_addr_t address, code_addr_t *target)
{
	unsigned int length;

	for (length = 6; length && !(address & 1); length -= 2) {
		struct instruction insn = {};

		if (!decode(code, address - length, NULL, &insn) || insn.length != length ||
		    (insn.flow != FLOW_CALL && insn.flow != FLOW_CALL_INDIRECT))
			continue;
		*target = insn.target;
		return insn.flow;
	}
	return FLOW_ONWARD;
}

int s390x_unstored_chain(const struct code *code, code_addr_t address)
{
	unsigned int i;

	for (i = 0; i < CHAIN_REACH; i++) {
		struct instruction insn = {};
		struct fields f;

		address += split(code, address, &f);
		if (f.opcode == 0xe324 && f.base == SP && !f.r2 &&	/* stg */
		    long_displacement(&f) == BACK_CHAIN)
			return f.r1;
		decode_frame(&f, &insn);
		if (flow_of(&f) != FLOW_ONWARD || insn.grow || insn.sp)
			break;
	}
	return -1;
}

const struct isa isa_s390x = {
	.decode = decode,
	.call_before = call_before,
};
