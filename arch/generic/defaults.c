// SPDX-License-Identifier: GPL-2.0
/* The functions that an architecture leaves out. See module/arch.h. */

#include "arch.h"

/* Leave all to the search, but for the one caller that ftrace names. */
bool __weak arch_walk(struct record *record, const struct position *at, const struct stack *stack)
{
	record_add(record, RAW_LINK, arch_strip(at->parent), record->depth);
	return false;
}

bool __weak arch_irq_stack(const struct position *at, struct stack *stack)
{
	return false;
}

bool __weak arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at)
{
	return false;
}

bool __weak arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn)
{
	return false;
}

enum flow decode_call(unsigned long address, unsigned long *target)
{
	struct instruction insn = {};
	struct decoder decoder = {};

	if (!arch_decode(address, &decoder, &insn))
		return FLOW_UNKNOWN;
	*target = insn.target;
	return insn.flow == FLOW_CALL || insn.flow == FLOW_CALL_INDIRECT ? insn.flow : FLOW_ONWARD;
}

/* Right where every instruction has four bytes, and where there is no decoder. */
enum flow __weak arch_call_before(unsigned long address, unsigned long *target)
{
	enum flow flow = decode_call(address - 4, target);

	return flow == FLOW_UNKNOWN || IS_ALIGNED(address, 4) ? flow : FLOW_ONWARD;
}

void __weak arch_place_frames(struct record *record, struct symbol *symbol)
{
}

unsigned long __weak arch_ftrace_site(unsigned long callsite)
{
	return arch_strip(callsite);
}

unsigned long __weak arch_function_site(unsigned long start)
{
	return 0;
}
