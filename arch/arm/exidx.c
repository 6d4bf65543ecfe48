// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit Arm: the short programs in .ARM.exidx, each of which takes a function's frame down.
 *
 * Context: any. This also builds on a host, for little-endian binaries.
 */

#include "unwind.h"

#define FINISH 0xb0

#ifdef CONFIG_CPU_BIG_ENDIAN
#define BYTE_SWAP 0
#else
#define BYTE_SWAP 3
#endif

/* The first byte of a word is its most significant one. */
static unsigned int take(struct exidx_program *program)
{
	return program->next < program->length ? program->words[program->next++ ^ BYTE_SWAP] :
						 FINISH;
}

bool exidx_start(struct exidx_program *program, const void *words, size_t room)
{
	unsigned int personality;

	*program = (struct exidx_program){ .words = words, .length = 4 };
	personality = take(program);
	if (personality == 0x81 || personality == 0x82)
		program->length += 4 * take(program);
	else if (personality != 0x80)
		return false;
	return program->length <= room;
}

static struct step take_large_step(struct exidx_program *program)
{
	unsigned int words = 0, byte = 0x80, shift;

	for (shift = 0; shift < 21 && (byte & 0x80); shift += 7) {
		byte = take(program);
		words |= (byte & 0x7f) << shift;
	}
	return (struct step){ byte & 0x80 ? STEP_UNKNOWN : STEP_ADD, 0x204 + 4 * words };
}

struct step exidx_next(struct exidx_program *program)
{
	unsigned int operation = take(program), registers;

	switch (operation) {
	case 0x00 ... 0x3f:
		return (struct step){ STEP_ADD, 4 * (operation + 1) };
	case 0x40 ... 0x7f:
		return (struct step){ STEP_ADD, -4 * (int)(operation - 0x3f) };
	case 0x80 ... 0x8f:	/* any of r4 to r15 */
		registers = (operation & 15) << 12 | take(program) << 4;
		return (struct step){ registers ? STEP_POP : STEP_UNKNOWN, registers };
	case 0x90 + REG_FP:
		return (struct step){ STEP_FROM_FP, 0 };
	case 0xa0 ... 0xaf:	/* a run from r4, and perhaps lr */
		registers = BIT(5 + (operation & 7)) - BIT(4);
		return (struct step){ STEP_POP, registers | (operation & 8 ? BIT(REG_LR) : 0) };
	case FINISH:
		return (struct step){ STEP_RETURN, 0 };
	case 0xb1:		/* any of r0 to r3 */
		return (struct step){ STEP_POP, take(program) & 15 };
	case 0xb2:
		return take_large_step(program);
	case 0xc8 ... 0xc9:	/* VFP registers */
		return (struct step){ STEP_ADD, 8 * ((take(program) & 15) + 1) };
	case 0xd0 ... 0xd7:
		return (struct step){ STEP_ADD, 8 * ((operation & 7) + 1) };
	}
	return (struct step){ STEP_UNKNOWN, 0 };
}
