// SPDX-License-Identifier: GPL-2.0
/* arm64: follow the frame records, and then shift each to the top of its frame. */

#include "arch.h"
#include "layout.h"

/* A frame record is the caller's x29, and then the return address. */
#define RECORD_BYTES 16

/* The registers that an exception in the kernel saved, if @fp is the record in them. */
static struct pt_regs *exception_regs(unsigned long fp, unsigned long low,
				      const struct stack *stack)
{
	struct pt_regs *regs = (void *)fp - offsetof(struct pt_regs, stackframe);

	if (!stack_spans(stack, low, (unsigned long)regs, sizeof(*regs)) ||
	    saved_reg(regs, sp) != (unsigned long)(regs + 1))
		return NULL;
	/* The record is a copy of x29 and pc, or since 6.13 zeroes and a type. */
	if (!stack_word(fp) && !stack_word(fp + 8))
		return regs;
	return stack_word(fp) == saved_reg(regs, regs[29]) &&
	       stack_word(fp + 8) == saved_reg(regs, pc) ? regs : NULL;
}

/*
 * A record says nothing of where its frame ends. Until arch_place_frames(), each
 * caller stands where it would if the record were the top of its callee's frame.
 */
bool arch_walk(struct record *record, const struct position *at, const struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp;

	record_add(record, ROW_LINK, arch_strip(at->parent), record->depth);
	while (stack_spans(stack, low, fp, RECORD_BYTES)) {
		struct pt_regs *regs = exception_regs(fp, low, stack);

		if (regs) {
			low = saved_reg(regs, sp);
			fp = saved_reg(regs, regs[29]);
			record_add(record, ROW_INTERRUPTED, saved_reg(regs, pc), stack->top - low);
			record_add(record, RAW_LINK, arch_strip(saved_reg(regs, regs[30])), 0);
			continue;
		}
		if (!stack_word(fp + 8))
			return true;
		low = fp + RECORD_BYTES;
		record_add(record, ROW_FRAME, arch_strip(stack_word(fp + 8)), stack->top - low);
		fp = stack_word(fp);
	}
	/* A chain ends in zeroes, or from an interrupt stack leads on to a task's. */
	return !fp || (record->stack == IRQ_STACK && !stack_holds(stack, fp));
}

/*
 * The bytes of a frame that lie above its record. They are none where the
 * compiler puts the record above the locals, and all of them where it puts it
 * below; unshifted, those would be charged to the caller. One stack can have
 * both, so only the function's own prologue can tell.
 */
static int frame_shift(const struct record *record, unsigned int row, struct symbol *symbol)
{
	unsigned long address = record->stack_dump_trace[row];
	struct layout layout;

	if (!symbol_of_row(symbol, address, record->kind[row] != ROW_INTERRUPTED) ||
	    !layout_of_call(&symbol->range, address, &layout) || layout.link < RECORD_BYTES)
		return -1;

	/* For showing that the selftests catch either simple rule. */
#if defined(STACKHOG_SHIFT_ALWAYS)
	return layout.size - RECORD_BYTES;
#elif defined(STACKHOG_SHIFT_NEVER)
	return 0;
#else
	return layout.link - RECORD_BYTES;
#endif
}

void arch_place_frames(struct record *record, struct symbol *symbol)
{
	unsigned int i, callee = 0;
	unsigned long last = 0;
	int shift = -1;

	for_each_row(i, record) {
		if (record->kind[i] == ROW_FRAME) {
			if (record->stack_dump_trace[callee] != last)
				shift = frame_shift(record, callee, symbol);
			last = record->stack_dump_trace[callee];
			if (shift < 0 || shift > record->stack_trace_index[i])
				record->approximate = true;
			else
				record->stack_trace_index[i] -= shift;
		}
		callee = i;
	}
}

/*
 * The firmware's stack and the overflow stack have kernel code on them only
 * above an exception frame. A true interrupt stack has calls without one.
 */
bool arch_irq_stack(const struct position *at, struct stack *stack)
{
	unsigned long fp = at->fp, low = at->sp;
	struct stack guess;

	BUILD_BUG_ON(IRQ_STACK_SIZE != THREAD_SIZE);
	aligned_stack(at->sp, &guess);
	while (stack_spans(&guess, low, fp, RECORD_BYTES)) {
		if (exception_regs(fp, low, &guess))
			return false;
		low = fp + RECORD_BYTES;
		fp = stack_word(fp);
	}
	if (fp - (unsigned long)task_stack_page(current) >= THREAD_SIZE)
		return false;
	*stack = guess;
	return true;
}
