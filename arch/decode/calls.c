// SPDX-License-Identifier: GPL-2.0
/*
 * Find calls and jumps in machine code, to confirm that one function leads to
 * another.
 *
 * Context: any that the read callback allows, including the ftrace hook.
 */

#include "isa.h"

enum flow code_call_before(const struct code *code, code_addr_t address, code_addr_t *target)
{
	if (!code->isa || !code->isa->call_before)
		return FLOW_UNKNOWN;
	return code->isa->call_before(code, address, target);
}

bool code_jumps_to(const struct code *code, code_addr_t start, size_t length, code_addr_t target,
		   unsigned int slack)
{
	struct decoder decoder = {};
	size_t offset = 0;

	if (code->isa && code->isa->entry_length) {
		unsigned int skipped = code->isa->entry_length(code, target);

		target += skipped;
		slack += skipped;
	}
	while (code->isa && offset < length) {
		struct instruction insn = {};

		if (!code->isa->decode(code, start + offset, &decoder, &insn))
			break;
		if ((insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH) &&
		    target - insn.target <= slack)
			return true;
		offset += insn.length;
	}
	return false;
}
