// SPDX-License-Identifier: GPL-2.0
/*
 * What a function's frame looks like at a given instruction, from reading its
 * code with the architecture's decoder.
 *
 * One pass from the function's start is enough for what compilers write: a
 * frame is built once, and each way out takes it down again. So code that
 * follows a return or a jump runs with the whole frame, unless it is the target
 * of a branch that was taken before there was one.
 *
 * Context: any that the read callback allows.
 */

#include "isa.h"

struct pass {
	const struct code *code;
	code_addr_t address;
	struct decoder decoder;
	struct frame_layout now;
	struct frame_layout whole;
	code_addr_t frameless[8];	/* branch targets still ahead */
};

static void note_frameless(struct pass *pass, code_addr_t target)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(pass->frameless); i++) {
		if (pass->frameless[i] <= pass->address || pass->frameless[i] == target) {
			pass->frameless[i] = target;
			return;
		}
	}
}

static bool step(struct pass *pass)
{
	struct frame_layout *now = &pass->now;
	struct instruction insn = {};
	unsigned int i;

	if (!pass->code->isa->decode(pass->code, pass->address, &pass->decoder, &insn))
		return false;

	if (insn.sp == SP_RELEASED || (int)(now->size + insn.grow) < 0)
		now->size = 0;
	else
		now->size += insn.grow;
	if (insn.links && !now->linked) {
		now->linked = true;
		now->link = now->size - insn.link_offset;
	}
	if ((insn.grow > 0 || insn.links) && now->size >= pass->whole.size)
		pass->whole = *now;
	if (insn.unlinks)
		now->linked = false;

	if ((insn.flow == FLOW_BRANCH || insn.flow == FLOW_JUMP) && !now->size)
		note_frameless(pass, insn.target);
	if (insn.flow == FLOW_JUMP || insn.flow == FLOW_LEAVE)
		*now = pass->whole;

	pass->address += insn.length;
	for (i = 0; i < ARRAY_SIZE(pass->frameless); i++)
		if (pass->frameless[i] == pass->address)
			*now = (struct frame_layout){};
	return true;
}

static bool run_to(struct pass *pass, code_addr_t address)
{
	while (pass->address < address)
		if (!step(pass))
			return false;
	return true;
}

bool frame_at(const struct code *code, code_addr_t start, code_addr_t address,
	      struct frame_layout *layout)
{
	struct pass pass = { .code = code, .address = start };

	if (!code->isa || !run_to(&pass, address))
		return false;
	*layout = pass.now;
	return true;
}

/* A compiled function is linked during a call, even if its prologue was put after the call. */
bool frame_during_call(const struct code *code, code_addr_t start, size_t length,
		       code_addr_t address, struct frame_layout *layout)
{
	struct pass pass = { .code = code, .address = start };

	if (!code->isa || !run_to(&pass, address - 1))
		return false;
	if (!pass.whole.linked)
		run_to(&pass, start + length);
	*layout = pass.whole;
	return layout->linked;
}

/* Read back to what looks like a prologue. That needs instructions of four bytes. */
bool frame_during_call_unnamed(const struct code *code, code_addr_t address,
			       struct frame_layout *layout)
{
	bool linked = false;
	size_t length;

	for (length = 4; code->isa && length <= 8192; length += 4) {
		struct instruction insn = {};
		struct decoder decoder = {};

		if (!code->isa->decode(code, address - length, &decoder, &insn) || insn.length % 4)
			return false;
		linked |= insn.links;
		if (linked && insn.grow > 0)
			return frame_during_call(code, address - length, length, address, layout);
	}
	return false;
}
