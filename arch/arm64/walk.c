// SPDX-License-Identifier: GPL-2.0
/*
 * arm64: follow the frame records.
 *
 * Context: the CPU is claimed.
 */

#include "arch.h"

/* If @fp is the frame record inside a pt_regs saved in kernel mode, return that pt_regs. */
static struct pt_regs *exception_regs(unsigned long fp, unsigned long low,
				      const struct stack *stack)
{
	struct pt_regs *regs = (void *)fp - offsetof(struct pt_regs, stackframe);

	if (!stack_spans(stack, low, (unsigned long)regs, sizeof(*regs)) ||
	    saved_reg(regs, sp) != (unsigned long)(regs + 1))
		return NULL;
	/* That frame record is a copy of x29 and pc. Since 6.13 it is two zeroes and a type. */
	if (!stack_word(fp) && !stack_word(fp + 8))
		return regs;
	return stack_word(fp) == saved_reg(regs, regs[29]) &&
	       stack_word(fp + 8) == saved_reg(regs, pc) ? regs : NULL;
}

/*
 * A module reaches a far function through an entry of its PLT, which has no symbol and no
 * frame. If @pc is in one, return where that leads, and otherwise @pc.
 */
static unsigned long past_plt(unsigned long pc)
{
	__le32 entry[3];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(entry); i++) {
		unsigned long start = pc - i * sizeof(*entry);
		u32 adrp, add;

		if (!read_code(entry, start, sizeof(entry)))
			continue;
		adrp = le32_to_cpu(entry[0]);
		add = le32_to_cpu(entry[1]);
		if ((adrp & 0x9f00001f) == 0x90000010 &&	/* adrp x16, page */
		    (add & 0xffc003ff) == 0x91000210 &&		/* add x16, x16, #offset */
		    le32_to_cpu(entry[2]) == 0xd61f0200)	/* br x16 */
			return round_down(start, SZ_4K) + (add >> 10 & 0xfff) +
			       SZ_4K * sign_extend64((adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3), 20);
	}
	return pc;
}

/*
 * A frame record does not say where its frame ends. So each caller gets the depth that it
 * would have if the frame record were at the top of its callee's frame. resolve() corrects
 * that later, with arch_frame_shift().
 */
bool arch_walk(struct capture *capture, const struct position *at, const struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp;

	capture_add(capture, ENTRY_LINK, arch_strip(at->parent), capture->origin.depth);
	while (stack_spans(stack, low, fp, FRAME_RECORD_BYTES)) {
		struct pt_regs *regs = exception_regs(fp, low, stack);

		if (regs) {
			low = saved_reg(regs, sp);
			fp = saved_reg(regs, regs[29]);
			capture_add(capture, ENTRY_INTERRUPTED, past_plt(saved_reg(regs, pc)),
				    stack->top - low);
			capture_add(capture, ENTRY_LINK_REGISTER, arch_strip(saved_reg(regs, regs[30])), 0);
			continue;
		}
		if (!stack_word(fp + 8))
			return true;
		low = fp + FRAME_RECORD_BYTES;
		capture_add(capture, ENTRY_FRAME, arch_strip(stack_word(fp + 8)), stack->top - low);
		fp = stack_word(fp);
	}
	/* A complete chain ends in zeroes, or leads from an interrupt stack to a task's stack. */
	return !fp || (capture->origin.stack == IRQ_STACK && !stack_holds(stack, fp));
}

/*
 * Tell an interrupt stack from the firmware's stack and the overflow stack. Kernel code
 * runs on those two only to handle an exception, so its chain of frames meets saved
 * registers there. On an interrupt stack, the chain leads to the task's stack without
 * meeting any.
 */
bool arch_irq_stack(const struct position *at, struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp;
	struct stack guess;

	BUILD_BUG_ON(IRQ_STACK_SIZE != THREAD_SIZE);
	aligned_stack(at->sp, &guess);
	while (stack_spans(&guess, low, fp, FRAME_RECORD_BYTES)) {
		if (exception_regs(fp, low, &guess))
			return false;
		low = fp + FRAME_RECORD_BYTES;
		fp = stack_word(fp);
	}
	if (fp - (unsigned long)task_stack_page(current) >= THREAD_SIZE)
		return false;
	*stack = guess;
	return true;
}
