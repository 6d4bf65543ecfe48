// SPDX-License-Identifier: GPL-2.0
/*
 * What a function's frame looks like at a given instruction, from reading its
 * code with the architecture's decoder.
 *
 * One pass from the function's start is enough for what compilers write: a
 * frame is built once, and each way out takes it down again. So code that
 * follows a return or a jump runs with the whole frame, unless it is the target
 * of a branch that was taken before there was one.
 */

#include "arch.h"
#include "layout.h"

struct pass {
	unsigned long address;
	struct decoder decoder;
	struct layout now;
	struct layout whole;
	unsigned long frameless[8];	/* branch targets still ahead */
};

static void note_frameless(struct pass *pass, unsigned long target)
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
	struct layout *now = &pass->now;
	struct instruction insn = {};
	unsigned int i;

	if (!arch_decode(pass->address, &pass->decoder, &insn))
		return false;

	now->size = max((int)now->size + insn.grow, 0);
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
			*now = (struct layout){};
	return true;
}

static bool run_to(struct pass *pass, unsigned long address)
{
	while (pass->address < address)
		if (!step(pass))
			return false;
	return true;
}

/* The frame just before the instruction at @address. False if that can't be read. */
bool layout_at(const struct extent *function, unsigned long address, struct layout *layout)
{
	struct pass pass = { .address = function->start };

	if (!run_to(&pass, address))
		return false;
	*layout = pass.now;
	return true;
}

/*
 * The frame during a call that returns to @address. A compiled function is
 * linked then, even if its prologue was put after the call. False if it never is.
 */
bool layout_of_call(const struct extent *function, unsigned long address, struct layout *layout)
{
	struct pass pass = { .address = function->start };

	if (!run_to(&pass, address - 1))
		return false;
	if (!pass.whole.linked)
		run_to(&pass, function->start + function->size);
	*layout = pass.whole;
	return layout->linked;
}

/*
 * layout_of_call() for a capture, which has no symbols: read back to what looks
 * like a prologue. Only for instructions of four bytes.
 */
bool layout_without_symbol(unsigned long address, struct layout *layout)
{
	struct extent function = { .start = address };
	bool linked = false;

	while (function.size < SZ_8K) {
		struct instruction insn = {};
		struct decoder decoder = {};

		function.start -= 4;
		function.size += 4;
		if (!arch_decode(function.start, &decoder, &insn) || insn.length % 4)
			return false;
		linked |= insn.links;
		if (linked && insn.grow > 0)
			return layout_of_call(&function, address, layout);
	}
	return false;
}
