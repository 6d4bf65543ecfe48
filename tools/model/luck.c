// SPDX-License-Identifier: GPL-2.0
/* Find the parts of a stack that differ from run to run with the same code. */
#include <string.h>

#include "model/luck.h"

const struct frame *syscall_entry(const struct record *record)
{
	/* The callers of add_random_kstack_offset(), and what they get inlined into. */
	static const char *const entries[] = {
		"do_syscall_64", "do_int80_emulation", "int80_emulation",	/* x86 */
		"do_int80_syscall_32", "__do_fast_syscall_32", "do_fast_syscall_32",
		"invoke_syscall", "el0_svc_common",				/* arm64 */
		"do_trap_ecall_u",						/* riscv */
		"system_call_exception",					/* powerpc */
		"__do_syscall",							/* s390 */
		"do_syscall",							/* loongarch */
	};

	for (size_t i = 0; i < record->nr_frames; i++) {
		const char *name = source_name(&record->frames[i]);

		for (size_t j = 0; j < ARRAY_SIZE(entries); j++)
			if (!record->frames[i].module && !strcmp(name, entries[j]))
				return &record->frames[i];
	}
	return NULL;
}
