// SPDX-License-Identifier: GPL-2.0
/*
 * s390x: follow the back chain. A function saves its return address in its caller's frame.
 * Entry code ends the chain with 0, and keeps the interrupted registers above that frame.
 *
 * Context: the CPU is claimed.
 */

#include "arch.h"

#define BACK_CHAIN offsetof(struct stack_frame, back_chain)

static bool holds_frame(const struct stack *stack, unsigned long low, unsigned long sp)
{
	return stack_spans(stack, low, sp, FIRST_FRAME_BYTES);
}

/* On most machines each ftrace site jumps to one of these, which has no name. */
struct hotpatch_trampoline {
	u16 opcode;		/* brasl %r1 */
	u16 unused[3];
	u64 function;		/* the address after the site */
};

static unsigned long past_hotpatch(unsigned long ip)
{
	struct hotpatch_trampoline trampoline;

	return read_code(&trampoline, ip, sizeof(trampoline)) && trampoline.opcode == 0xc015 ?
	       trampoline.function : ip;
}

/* Add an interrupted function, and return the stack pointer that its back chain gives. */
static unsigned long add_interrupted(struct capture *capture, struct pt_regs *regs,
				     const struct stack *stack)
{
	unsigned long ip = past_hotpatch(saved_reg(regs, psw.addr));
	unsigned long sp = saved_reg(regs, gprs[15]), link = saved_reg(regs, gprs[14]);
	int reg = s390x_unstored_chain(&kernel_code, ip);

	capture_add(capture, ENTRY_INTERRUPTED, ip, stack->top - sp);
	/* A function that has no frame may still save r14, and then use it for other things. */
	if (!follows_call(link))
		link = stack_word(sp + ARCH_SLOT_OFFSET);
	capture_add(capture, ENTRY_LINK_REGISTER, link, 0);
	return reg < 0 ? stack_word(sp + BACK_CHAIN) : saved_reg(regs, gprs[reg]);
}

bool arch_walk(struct capture *capture, const struct position *at, const struct stack *stack)
{
	unsigned long sp = at->sp, next;

	/* The traced function has no frame yet, so its caller's is the first. */
	capture_add(capture, ENTRY_LINK, at->parent, capture->origin.depth);
	if (!holds_frame(stack, stack->base, sp))
		return false;

	for (next = stack_word(sp + BACK_CHAIN); stack->top - sp > FIRST_FRAME_BYTES;) {
		struct pt_regs *regs = (struct pt_regs *)(sp + sizeof(struct stack_frame));
		bool interrupted = !next;

		if (interrupted)
			next = saved_reg(regs, gprs[15]);
		if (!holds_frame(stack, sp + 1, next))
			return false;
		sp = next;
		if (interrupted) {
			next = add_interrupted(capture, regs, stack);
			continue;
		}
		capture_add(capture, ENTRY_FRAME, stack_word(sp + ARCH_SLOT_OFFSET), stack->top - sp);
		next = stack_word(sp + BACK_CHAIN);
	}
	return true;
}
