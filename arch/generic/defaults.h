/* SPDX-License-Identifier: GPL-2.0 */
/* The constants and inline functions that an architecture leaves out. See module/arch.h. */
#ifndef STACKHOG_DEFAULTS_H
#define STACKHOG_DEFAULTS_H

#ifndef ARCH_IRQ_STACKS
#define ARCH_IRQ_STACKS 0
#endif
#ifndef ARCH_SLOT_OFFSET
#define ARCH_SLOT_OFFSET (-(int)sizeof(long))
#endif
#ifndef ARCH_ENTRY_SLACK
#define ARCH_ENTRY_SLACK 0
#endif
#ifndef ARCH_HOOK_AFTER_PROLOGUE
#define ARCH_HOOK_AFTER_PROLOGUE 0
#endif
#ifndef ARCH_WALKS
#define ARCH_WALKS 0
#endif
#ifndef ARCH_UNDOES_HOOKS
#define ARCH_UNDOES_HOOKS 0
#endif
#ifndef ARCH_EXACT_LAYOUT
#define ARCH_EXACT_LAYOUT 0
#endif
#ifndef ARCH_SPARE_STACK
#define ARCH_SPARE_STACK 0
#endif
#ifndef ARCH_DIRECT
#define ARCH_DIRECT 0
#endif

#ifndef arch_strip
#define arch_strip(word) (word)
#endif

#ifndef arch_percpu_ready
#define arch_percpu_ready() true
#endif

#ifndef arch_hook_sp
/* Without registers from ftrace, the depth takes in ftrace's own frame. */
#define ARCH_OPS_FLAGS FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED

static __always_inline unsigned long arch_hook_sp(struct ftrace_regs *fregs)
{
	unsigned long sp = compat_ftrace_sp(fregs);

	return sp ?: (unsigned long)__builtin_frame_address(0);
}

static __always_inline void arch_position(struct position *at, struct ftrace_regs *fregs)
{
	at->sp = arch_hook_sp(fregs);
}
#endif

#ifndef ARCH_OPS_FLAGS
#define ARCH_OPS_FLAGS 0
#endif

#endif
