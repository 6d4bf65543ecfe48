// SPDX-License-Identifier: GPL-2.0
/* Scenarios that only one architecture has. On any other they fail with EOPNOTSUPP. */

#include <linux/magic.h>

#include "test.h"

#ifdef CONFIG_RISCV
static whole void does_nothing(void)
{
}

/*
 * Call a traced function with values in t2 to t6, where Clang passes arguments to static
 * functions, and return how many of them did not arrive.
 */
static whole long count_lost_temporaries(void)
{
	long lost;

	asm volatile(".irp n, 2, 3, 4, 5, 6\n"
		     "li t\\n, \\n\n"
		     ".endr\n"
		     "jalr %1\n"
		     "li %0, 0\n"
		     ".irp n, 2, 3, 4, 5, 6\n"
		     "addi t\\n, t\\n, -\\n\n"
		     "snez t\\n, t\\n\n"
		     "add %0, %0, t\\n\n"
		     ".endr"
		     : "=r" (lost) : "r" (does_nothing)
		     : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "memory");
	return lost;
}

/* After a reset the first call sets a record, and the second is inside the window. */
int run_temporaries(long unused)
{
	facts.count = count_lost_temporaries();
	facts.count += count_lost_temporaries();
	return 0;
}
#else
int run_temporaries(long unused)
{
	return -EOPNOTSUPP;
}
#endif

#ifdef CONFIG_PPC64
/*
 * Leave what two nested calls of live-patched functions leave at the far end of a task's
 * stack: for each, a TOC pointer, a return address and a marker. It is written here because
 * Debian's kernels for ppc64le have no CONFIG_LIVEPATCH.
 */
int run_patched(long unused)
{
	const unsigned long note[] = { local_paca->kernel_toc, _RET_IP_, STACK_END_MAGIC };

	memcpy(end_of_stack(current) + 1, note, sizeof(note));
	memcpy(end_of_stack(current) + 1 + ARRAY_SIZE(note), note, sizeof(note));
	return 0;
}
#else
int run_patched(long unused)
{
	return -EOPNOTSUPP;
}
#endif
