/* SPDX-License-Identifier: GPL-2.0 */
/*
 * 32-bit Arm: the steps by which a frame is taken down. They come from a function's entry
 * in .ARM.exidx, or from the instructions that it has yet to run.
 *
 * This builds both into the module and on any host.
 */
#ifndef STACKHOG_ARM_UNWIND_H
#define STACKHOG_ARM_UNWIND_H

#include "../decode/decode.h"

#define REG_FP	11
#define REG_SP	13
#define REG_LR	14
#define REG_PC	15

/* The second word of an entry is one of these, a program, or the offset of a program. */
#define EXIDX_CANNOT_UNWIND	1
#define EXIDX_INLINE		0x80000000U

enum step_kind {
	STEP_UNKNOWN,
	STEP_ADD,		/* sp += value */
	STEP_POP,		/* the registers in the mask `value`, the lowest first */
	STEP_FROM_FP,		/* sp = fp */
	STEP_SET_FP,		/* fp = sp + value */
	STEP_RETURN,		/* to lr, unless pc has been popped */
};

struct step {
	enum step_kind kind;
	int value;
};

struct exidx_program {
	const u8 *words;
	size_t next, length;	/* in bytes */
};

/* exidx.c. There are @room bytes at @words, and at least four. */
bool exidx_start(struct exidx_program *program, const void *words, size_t room);
struct step exidx_next(struct exidx_program *program);

/*
 * decode.c. Return the step that the instruction at @address takes, and move @address to
 * the next one to run. STEP_UNKNOWN leaves it alone: that is a call, or some other
 * instruction that runs only with the whole frame and cannot be followed.
 */
struct step arm_next_step(const struct code *code, code_addr_t *address);

#endif
