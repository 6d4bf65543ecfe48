// SPDX-License-Identifier: GPL-2.0
/*
 * x86: calls, thunks and ftrace sites in the running kernel. Instructions cannot be
 * decoded backwards here, so a call is recognised with the help of where it leads.
 *
 * Context: any, a crash included.
 */

#include <asm/unwind.h>

#include "arch.h"

#define CALL_REL32	0xe8
#define JMP_REL32	0xe9
#define JNE_REL8	0x75
#define REX_B		0x41
#define INT3		0xcc
#define ENDBR_BYTES	4

/* The one way in which a module can ask kernel_text_address(). */
static bool is_text(unsigned long address)
{
	struct unwind_state state = { .stack_info.type = STACK_TYPE_TASK, .ip = address };

	return unwind_get_return_address(&state);
}

/* The length of the `call *operand` at @code, without prefixes, or 0 if it is none. */
static unsigned int indirect_call_length(const u8 *code)
{
	unsigned int mod = code[1] >> 6, rm = code[1] & 7, sib = mod != 3 && rm == 4;

	if (code[0] != 0xff || (code[1] & 0x38) != 0x10)
		return 0;
	if (mod == 2 || (mod == 0 && (rm == 5 || (sib && (code[2] & 7) == 5))))
		return 2 + sib + 4;
	return 2 + sib + (mod == 1);
}

/* Call-depth tracking points calls at a `sarq` of its counter, just before the function. */
static unsigned long past_accounting(unsigned long target)
{
	static const u8 gs_sarq[] = { 0x65, 0x48, 0xc1 };
	u8 code[sizeof(gs_sarq)];

	if (read_code(code, target, sizeof(code)) && !memcmp(code, gs_sarq, sizeof(code)))
		return ALIGN(target, 16);
	return target;
}

/*
 * Against Indirect Target Selection, the kernel turns an indirect call into a direct one to a
 * thunk that it makes on the spot. That has no symbol and does not count as text. It is a
 * `jmp *%reg` and an int3, and under paranoid FineIBT a jne comes first.
 */
static bool is_its_thunk(unsigned long target)
{
	u8 bytes[6];
	const u8 *code = bytes;

	if (!IS_ENABLED(CONFIG_MITIGATION_ITS) || !read_code(bytes, target, sizeof(bytes)))
		return false;
	code += code[0] == JNE_REL8 ? 2 : 0;
	code += code[0] == REX_B;
	return code[0] == 0xff && (code[1] & 0xf8) == 0xe0 && code[2] == INT3;
}

enum flow arch_call_before(unsigned long address, unsigned long *target)
{
	u8 code[8] = {};
	const u8 *end = code + 7;
	unsigned int length;
	s32 offset;

	if (!is_text(address - 1) || !read_code(code, address - 7, 7))
		return FLOW_ONWARD;

	memcpy(&offset, end - 4, sizeof(offset));
	*target = address + offset;
	if (end[-5] == CALL_REL32 && is_text(*target)) {
		*target = past_accounting(*target);
		return FLOW_CALL;
	}
	if (end[-5] == CALL_REL32 && is_its_thunk(*target))
		return FLOW_CALL_INDIRECT;
	for (length = 2; length <= 7; length++)
		if (indirect_call_length(end - length) == length)
			return FLOW_CALL_INDIRECT;
	return FLOW_ONWARD;
}

bool arch_is_thunk(const char *name)
{
	/* A symbol may go by the alias that it has for position-independent boot code. */
	name += str_has_prefix(name, "__pi_");
	return str_has_prefix(name, "__x86_indirect_") || str_has_prefix(name, "__x86_retpoline_") ||
	       str_has_prefix(name, "__llvm_") || strstr(name, "_return_thunk");
}

static bool is_site(const u8 *code)
{
	static const u8 nop5[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };

	/* Another user of ftrace may have made it a call or a jump, or be doing so now. */
	if (code[0] == INT3)
		return memchr_inv(code, INT3, MCOUNT_INSN_SIZE);
	return code[0] == CALL_REL32 || code[0] == JMP_REL32 || !memcmp(code, nop5, sizeof(nop5));
}

unsigned long arch_function_site(unsigned long start)
{
	u8 code[ENDBR_BYTES + MCOUNT_INSN_SIZE];

	if (!read_code(code, start, sizeof(code)))
		return 0;
	if (is_site(code))
		return start;
	/* An ENDBR, or the NOP that it has been sealed with. */
	return IS_ENABLED(CONFIG_X86_KERNEL_IBT) && is_site(code + ENDBR_BYTES) ?
	       start + ENDBR_BYTES : 0;
}
