// SPDX-License-Identifier: GPL-2.0
/*
 * x86-64: the instructions that make frames and calls.
 *
 * Context: any that the read callback allows.
 */

#include "../decode/isa.h"

static bool decode(const struct code *code, code_addr_t address, struct decoder *decoder,
		   struct instruction *insn)
{
	return false;
}

const struct isa isa_x86_64 = {
	.decode = decode,
};
