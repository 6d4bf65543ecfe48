// SPDX-License-Identifier: GPL-2.0
/*
 * ppc64le: which function an exception interrupted, and where that will return to.
 *
 * An interrupt may land in a stub, which is a few instructions that run on behalf of a
 * function but lie outside it. A stub has no frame and no name of its own, so the interrupt
 * is put down to the instruction that led there.
 *
 * Context: any.
 */

#include "arch.h"
#include "stubs.h"

#define INSN_BYTES	4
#define MFLR_R0		0x7c0802a6
#define MTLR_R0		0x7c0803a6
#define BRANCH_MASK	0xfc000003
#define B		0x48000000
#define BL		0x48000001
#define BCTR		0x4e800420
#define IS_BRANCH(word)	((word) >> 26 >= 16 && (word) >> 26 <= 19)

/* This is enough to reload every register that a function may have saved. */
#define EPILOGUE_INSNS	32

/* The module loader's stubs have room for seven instructions, and then this word. */
#define STUB_INSNS	7
#define STUB_MAGIC	0x73747562

static u32 insn_at(unsigned long address)
{
	u32 word;

	return read_code(&word, address, sizeof(word)) ? word : 0;
}

/* A module calls the kernel, other modules and ftrace through stubs that end in a bctr. */
static bool in_module_stub(unsigned long ip)
{
	bool jumps = false;
	unsigned int i;

	for (i = 0; i <= STUB_INSNS; i++) {
		u32 word = insn_at(ip + i * INSN_BYTES);

		if (word == STUB_MAGIC)
			return jumps;
		jumps |= word == BCTR;
	}
	return false;
}

/*
 * From 6.13 a traced function branches to a stub of its own, which saves the link register
 * in r0, calls ftrace, restores the link register and branches back. If such a stub starts
 * at @start, return the address of the function's branch to it, or else 0.
 */
static unsigned long site_of_stub(unsigned long start)
{
	u32 stub[4];

	if (!read_code(stub, start, sizeof(stub)) || stub[0] != MFLR_R0 ||
	    (stub[1] & BRANCH_MASK) != BL || stub[2] != MTLR_R0 || (stub[3] & BRANCH_MASK) != B)
		return 0;
	return start + 2 * INSN_BYTES + sign_extend32(stub[3] & ~BRANCH_MASK, 25);
}

/* An epilogue gives up the frame first, and only then reloads the link register. */
static bool reloads_link(unsigned long ip)
{
	unsigned int i;

	for (i = 0; i < EPILOGUE_INSNS; i++) {
		u32 word = insn_at(ip + i * INSN_BYTES);

		if (word == MTLR_R0)
			return true;
		if (IS_BRANCH(word))
			break;
	}
	return false;
}

/* Set the ip and the parent of @at from the registers that an exception has saved. */
void interrupted_at(struct position *at, struct pt_regs *regs)
{
	unsigned int i;

	at->ip = saved_reg(regs, nip);
	at->parent = saved_reg(regs, link);
	if (in_module_stub(at->ip)) {
		at->ip = at->parent - INSN_BYTES;
		/* Only a call to ftrace leaves the function's own return address in r0. */
		if (insn_at(at->ip - INSN_BYTES) == MFLR_R0)
			at->parent = saved_reg(regs, gpr[0]);
	}

	for (i = 0; IS_ENABLED(CONFIG_PPC_FTRACE_OUT_OF_LINE) && i < 4; i++) {
		unsigned long site = site_of_stub(at->ip - i * INSN_BYTES);

		if (!site)
			continue;
		at->ip = site;
		if (i)
			at->parent = saved_reg(regs, gpr[0]);
		return;
	}
	if (reloads_link(at->ip))
		at->parent = stack_word(saved_reg(regs, gpr[1]) + ARCH_SLOT_OFFSET);
}
