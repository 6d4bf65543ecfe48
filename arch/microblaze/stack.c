// SPDX-License-Identifier: GPL-2.0
/*
 * MicroBlaze: readable memory, and exception frames.
 *
 * Context: any, a crash included.
 */

#include <linux/mm.h>

#include "arch.h"

/* Here even copy_from_kernel_nofault() oopses on a hole in vmalloc space. */
bool arch_may_read(unsigned long address)
{
	if (is_vmalloc_addr((void *)address))
		return vmalloc_to_page((void *)address);
	return virt_addr_valid((void *)address);
}

/* When exception entry saves the kernel's registers, it stores their address in pt_mode. */
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at)
{
	struct pt_regs *regs = (struct pt_regs *)address;
	unsigned long mode;

	if (!stack_spans(stack, stack->base, address, sizeof(*regs)))
		return false;
	mode = saved_reg(regs, pt_mode);
	if (mode != address && mode != __pa(address))
		return false;
	at->sp = address + sizeof(*regs);
	at->ip = saved_reg(regs, pc);
	at->parent = saved_reg(regs, r15);
	return true;
}
