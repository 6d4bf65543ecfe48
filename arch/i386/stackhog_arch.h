/* SPDX-License-Identifier: GPL-2.0 */
/*
 * i386 is walked by the kernel's own unwinder, with frame pointers. It shares the walker and
 * the decoder in arch/x86/. A function calls ftrace before its prologue.
 */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#define ARCH_ISA		(&isa_i386)
#define ARCH_IRQ_STACKS		2	/* one for hard interrupts and one for soft */
#define ARCH_WALKS		1
#define ARCH_UNDOES_HOOKS	1
#define ARCH_SPARE_STACK	1
#define ARCH_ARGUMENTS		1
#define ARCH_CALL_BYTES		4
#define ARCH_SYSCALL_GLOB	"__*_sys_*"
#define ARCH_SYSCALL_PREFIXES	"__ia32_sys_"

#include "../x86/shared.h"

/*
 * What lies below the traced function's stack pointer, unless some tracer has asked ftrace
 * for a pt_regs. ftrace makes two frame records, as if that function had made one itself.
 */
struct ftrace_frame {
	unsigned long no_regs, dx, cx, ax;
	unsigned long bp, ip;
	unsigned long traced_bp, parent;
	unsigned long return_address;
};

/* The callback's own frame record comes next, or that of ftrace's list function. */
#define arch_hook_sp arch_hook_sp
static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	return (unsigned long)__builtin_frame_address(0) + 2 * sizeof(long) +
	       sizeof(struct ftrace_frame);
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	unsigned long bp = (unsigned long)__builtin_frame_address(0), next;
	struct ftrace_frame *frame;

	if (fregs) {
		at->sp = ((struct pt_regs *)fregs)->sp;
		at->fp = ((struct pt_regs *)fregs)->bp;
		return;
	}
	at->sp = 0;
	for (; stack_word(bp + sizeof(long)) != at->ip + MCOUNT_INSN_SIZE; bp = next) {
		next = stack_word(bp);
		if (next <= bp || next - bp > MAX_FTRACE_BYTES)
			return;
	}
	frame = container_of((unsigned long *)bp, struct ftrace_frame, bp);
	at->sp = (unsigned long)(frame + 1);
	at->fp = saved_reg(frame, traced_bp);
}

static __always_inline void arch_arguments(unsigned long to[2], const struct position *at,
					   struct ftrace_regs *fregs)
{
	struct ftrace_frame *frame = (struct ftrace_frame *)at->sp - 1;
	struct pt_regs *regs = (struct pt_regs *)fregs;

	to[0] = regs ? regs->ax : saved_reg(frame, ax);
	to[1] = regs ? regs->dx : saved_reg(frame, dx);
}

#endif
