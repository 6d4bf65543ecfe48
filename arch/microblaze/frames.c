// SPDX-License-Identifier: GPL-2.0
/* MicroBlaze: the instructions that make frames and calls, and exception frames. */

#include <linux/mm.h>

#include "arch.h"

#define SP	1
#define LINK	15

#define OPCODE(word)	((word) >> 26)
#define RD(word)	(((word) >> 21) & 31)
#define RA(word)	(((word) >> 16) & 31)

enum opcode {
	ADDIK = 0x0c, BR = 0x26, IMM = 0x2c, RTSD = 0x2d, BRI = 0x2e, BCCI = 0x2f,
	LWI = 0x3a, SWI = 0x3e,
};

/* In the RA field of a branch, and for DELAY the RD field of a conditional one. */
#define DELAY		BIT(4)
#define ABSOLUTE	BIT(3)
#define AND_LINK	BIT(2)

/* Here even copy_from_kernel_nofault() oopses on a hole in vmalloc space. */
static bool read_word(unsigned long address, u32 *word)
{
	if (is_vmalloc_addr((void *)address) ? !vmalloc_to_page((void *)address) :
					       !virt_addr_valid((void *)address))
		return false;
	return read_code(word, ALIGN_DOWN(address, 4), sizeof(*word));
}

/* An IMM just before an instruction supplies the upper half of its operand. */
static long operand(unsigned long address, u32 word)
{
	u32 before;

	if (read_word(address - 4, &before) && OPCODE(before) == IMM)
		return before << 16 | (u16)word;
	return (s16)word;
}

static void decode_frame(unsigned long address, u32 word, struct instruction *insn)
{
	if (RA(word) != SP)
		return;
	if (OPCODE(word) == ADDIK && RD(word) == SP)
		insn->grow = -operand(address, word);
	insn->links = OPCODE(word) == SWI && RD(word) == LINK && !(u16)word;
	insn->unlinks = OPCODE(word) == LWI && RD(word) == LINK;
}

/* Return whether there is a delay slot. */
static bool decode_flow(unsigned long address, u32 word, struct instruction *insn)
{
	switch (OPCODE(word)) {
	case RTSD:
		insn->flow = FLOW_LEAVE;
		return true;
	case BCCI:
		insn->flow = FLOW_BRANCH;
		insn->target = address + operand(address, word);
		return RD(word) & DELAY;
	case BRI:
		insn->target = (RA(word) & ABSOLUTE ? 0 : address) + operand(address, word);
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
bool arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn)
{
	u32 word;

	if (!read_word(address, &word))
		return false;
	insn->length = 4;
	insn->flow = FLOW_ONWARD;
	if (decode_flow(address, word, insn)) {
		address += 4;
		insn->length += 4;
		if (!read_word(address, &word))
			return false;
	}
	decode_frame(address, word, insn);
	return true;
}

/* r15 holds the address of the call itself, and a return adds 8. */
enum flow arch_call_before(unsigned long address, unsigned long *target)
{
	enum flow flow = decode_call(address, target);

	return flow != FLOW_UNKNOWN && IS_ALIGNED(address, 4) ? flow : FLOW_ONWARD;
}

/* Entry marks a frame of kernel registers by storing its own address in pt_mode. */
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at)
{
	struct pt_regs *regs = (struct pt_regs *)address;
	unsigned long mode;

	if (!stack_spans(stack, stack->base, address, sizeof(*regs)))
		return false;
	mode = saved_reg(regs, pt_mode);
	if (mode != address && mode != __pa(address))
		return false;
	at->sp = address + sizeof(*regs);
	at->ip = saved_reg(regs, pc);
	at->parent = saved_reg(regs, r15);
	return true;
}
