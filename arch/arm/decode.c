// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit Arm: the A32 instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"
#include "unwind.h"

#define LR	BIT(REG_LR)
#define PC	BIT(REG_PC)
#define ALWAYS	0xe
#define KPROBE	0xe7f001f8
#define BUG_TRAP 0xe7f001f2
#define PUSH_LR	0xe52de004
#define POP_LR	0xe8bd4000
#define ADD_SP_4 0xe28dd004

static bool read_word(const struct code *code, code_addr_t address, u32 *word)
{
#ifdef CONFIG_CPU_ENDIAN_BE32
	return read_native32(code, (u32)address, word);
#else
	return read_le32(code, (u32)address, word);
#endif
}

static void push(struct instruction *insn, u32 list)
{
	insn->grow = 4 * hweight32(list);
	insn->links = list & LR;
	insn->link_offset = 4 * hweight32(list & (LR - 1));
}

static void pop(struct instruction *insn, u32 list)
{
	insn->grow = -4 * hweight32(list);
	insn->unlinks = list & (LR | PC);
	if (list & PC)
		insn->flow = FLOW_LEAVE;
}

/* `push {lr}` and then ftrace's call, or what stands in for it, which takes that back. */
static bool is_ftrace_pair(const struct code *code, u32 word, code_addr_t address)
{
	return word == PUSH_LR && read_word(code, address + 4, &word) &&
	       (word >> 24 == 0xeb || word == POP_LR || word == ADD_SP_4);
}

static u32 popped(u32 word)
{
	if ((word & 0xffff0000) == 0xe8bd0000)
		return word & 0xffff;
	return (word & 0xffff0fff) == 0xe49d0004 ? BIT((word >> 12) & 15) : 0;
}

/*
 * A kprobe has replaced the push at @address if ftrace's call follows with no
 * other before it. The function's first pop then says what was pushed.
 */
static u32 displaced_push(const struct code *code, code_addr_t address)
{
	bool traced = false;
	unsigned int i;
	u32 word;

	for (i = 1; i < 1024 && read_word(code, address + 4 * i, &word); i++) {
		if (traced && popped(word) & (LR | PC))
			return (popped(word) & ~PC) | LR;
		if (!traced && is_ftrace_pair(code, word, address + 4 * i)) {
			traced = true;
			i++;
		} else if (!traced && (i > 8 || word == PUSH_LR || word >> 16 == 0xe92d)) {
			break;
		}
	}
	return 0;
}

static void decode_unconditional(u32 word, struct instruction *insn)
{
	u32 immediate = ror32(word & 0xff, (word >> 7) & 30);

	if ((word & 0xffff0000) == 0xe92d0000)
		push(insn, word & 0xffff);
	else if ((word & 0xffff0fff) == 0xe52d0004)
		push(insn, BIT((word >> 12) & 15));
	else if (popped(word))
		pop(insn, popped(word));
	else if ((word & 0xfffff000) == 0xe24dd000)		/* sub sp, sp, #N */
		insn->grow = immediate;
	else if ((word & 0xfffff000) == 0xe28dd000)		/* add sp, sp, #N */
		insn->grow = -immediate;
	else if ((word & 0xfffffff0) == 0xe12fff10 ||		/* bx */
		 (word & 0xfffffff0) == 0xe1a0f000 ||		/* mov pc, rN */
		 (word & 0xfe508000) == 0xe8108000)		/* ldm rN, {..., pc} */
		insn->flow = FLOW_LEAVE;
	else if ((word & 0xffff00f0) == 0xe16d00f0)		/* strd rN, [sp, #-N]! */
		insn->grow = ((word >> 4) & 0xf0) | (word & 0xf);
	else if ((word & 0xffff00f0) == 0xe0cd00d0)		/* ldrd rN, [sp], #N */
		insn->grow = -(((word >> 4) & 0xf0) | (word & 0xf));
	else if ((word & 0xffbf0e00) == 0xed2d0a00)		/* vpush */
		insn->grow = 4 * (word & 0xff);
	else if ((word & 0xffbf0e00) == 0xecbd0a00)		/* vpop */
		insn->grow = -4 * (word & 0xff);
	else if ((word & 0xfffff000) == 0xe24bd000 ||		/* sub sp, fp, #N */
		 word == 0xe1a0d00b ||				/* mov sp, fp */
		 (word & 0xffff2000) == 0xe89d2000)		/* ldm sp, {..., sp} */
		insn->sp = SP_RESTORED;
	else if ((word & 0xfff0f000) == 0xe040d000 ||		/* sub sp, rN, rM */
		 (word & 0xfffffff0) == 0xe1a0d000 ||		/* mov sp, rN */
		 (word & 0xfff0f000) == 0xe3c0d000)		/* bic sp, rN, #N */
		insn->sp = SP_COMPUTED;
	insn->stops = word == BUG_TRAP;
	insn->probed = word == KPROBE;
}

static bool decode(const struct code *code, code_addr_t address, struct decoder *decoder,
		   struct instruction *insn)
{
	u32 word, list = 0;

	if (!read_word(code, address, &word))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;

	/* At a function's start, a breakpoint, or the jump of an optimised probe. */
	if (!decoder->value++ && (word == KPROBE || word >> 24 == 0xea))
		list = displaced_push(code, address);

	if (word >> 28 > ALWAYS)
		return true;
	if (list) {
		push(insn, list);
	} else if (is_ftrace_pair(code, word, address)) {
		insn->length = 8;
	} else if ((word & 0x0e000000) == 0x0a000000) {		/* b, bl */
		if (word & BIT(24))
			insn->flow = FLOW_CALL;
		else
			insn->flow = word >> 28 == ALWAYS ? FLOW_JUMP : FLOW_BRANCH;
		insn->target = (u32)(address + 8 + 4 * sign_extend32(word, 23));
	} else if ((word & 0x0ffffff0) == 0x012fff30) {		/* blx rN */
		insn->flow = FLOW_CALL_INDIRECT;
	} else {
		decode_unconditional(word, insn);
	}
	return true;
}

/* Whether @word, which leaves by a register or a literal, is a return or a tail call. */
static bool returns(u32 word, u32 before)
{
	return word == 0xe12fff1e || word == 0xe1a0f00e ||	/* bx lr; mov pc, lr */
	       (word & 0xff7ff000) == 0xe51ff000 ||		/* ldr pc, [pc, #N], in a PLT */
	       ((word & 0xfffffff0) == 0xe12fff10 && popped(before) & LR);
}

/* A load or a computation whose result goes to pc, as in a switch statement. */
static bool writes_pc(u32 word)
{
	return (word & 0xfc10f000) == 0xe410f000 ||
	       ((word & 0xfc00f000) == 0xe000f000 && (word & 0x01900000) != 0x01000000);
}

/* A conditional instruction is taken not to run, since either way leads to the caller. */
struct step arm_next_step(const struct code *code, code_addr_t *address)
{
	struct step step = { STEP_UNKNOWN, 0 };
	struct instruction insn = {};
	struct decoder decoder = {};
	u32 word, before = 0;

	if (!read_word(code, *address, &word))
		return step;
	decoder.value = word != KPROBE;
	decode(code, *address, &decoder, &insn);
	if (insn.flow != FLOW_ONWARD)
		read_word(code, *address - 4, &before);

	if (popped(word) && !(popped(word) & BIT(REG_SP)))
		step = (struct step){ STEP_POP, popped(word) };
	else if (returns(word, before))
		step.kind = STEP_RETURN;
	else if (insn.flow == FLOW_CALL && before == PUSH_LR)	/* ftrace's */
		step = (struct step){ STEP_ADD, 4 };
	else if ((word & 0xfffff000) == 0xe28db000)		/* add fp, sp, #N */
		step = (struct step){ STEP_SET_FP, ror32(word & 0xff, (word >> 7) & 30) };
	else if (word == 0xe1a0b00d)				/* mov fp, sp */
		step.kind = STEP_SET_FP;
	else if (insn.flow != FLOW_CALL && insn.flow != FLOW_CALL_INDIRECT &&
		 insn.flow != FLOW_LEAVE && !insn.sp && !insn.stops && !insn.probed && !writes_pc(word))
		step = (struct step){ STEP_ADD, -insn.grow };
	else
		return step;
	*address = insn.flow == FLOW_JUMP ? insn.target : *address + insn.length;
	return step;
}

const struct isa isa_arm = {
	.decode = decode,
	.call_before = call_in_word_before,
};
