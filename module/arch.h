/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The contract with an architecture. arch/<name>/stackhog_arch.h supplies the
 * constants and inline functions, and the sources beside it the rest. Whatever
 * it leaves out comes from arch/generic/. See Documentation/porting.rst.
 */
#ifndef STACKHOG_ARCH_H
#define STACKHOG_ARCH_H

#include "compat.h"
#include "record.h"
#include "../arch/generic/helpers.h"
#include "stackhog_arch.h"
#include "../arch/generic/defaults.h"

struct symbol;

/*
 * Constants, all optional:
 *
 * ARCH_OPS_FLAGS	flags that its ftrace_ops need
 * ARCH_IRQ_STACKS	how many interrupt stacks a CPU has, at most two
 * ARCH_SLOT_OFFSET	where the address of a ROW_FRAME lies, from the stack
 *			pointer that the walker gives with it
 * ARCH_ENTRY_SLACK	how far into a function a direct call may land
 * ARCH_HOOK_AFTER_PROLOGUE
 *			1 if a function has made its frame when it calls ftrace
 * ARCH_WALKS		1 if there is an arch_walk()
 * ARCH_UNDOES_HOOKS	1 if that sees through return hooks on its own
 * ARCH_EXACT_LAYOUT	1 if arch_decode() alone places every frame to the byte
 * ARCH_SPARE_STACK	1 if there is an arch_check_stack_on()
 * ARCH_DIRECT		1 if there is an arch_direct_trampoline()
 *
 * Inline, and part of every traced call:
 *
 * unsigned long arch_hook_sp(struct ftrace_regs *fregs)
 *	The traced function's stack pointer, or a little less where that is
 *	cheaper. Never more.
 *
 * Inline, on a stack that may be all but full:
 *
 * void arch_position(struct position *at, struct ftrace_regs *fregs)
 *	Given ip and parent, set sp exactly, and fp if the walker needs it.
 *	Where a return hook may have replaced parent, load it again.
 *
 * Inline, optional:
 *
 * unsigned long arch_strip(unsigned long word)
 *	A return address without its signature or mode bits.
 *
 * bool arch_percpu_ready(void)
 *	False while a CPU that is starting makes traced calls before it can
 *	reach its per-CPU data. The windows are read even so, but nothing is written.
 */

/* While capturing: interrupts are off, any lock may be held, no symbols. */

/*
 * Add the rows above the traced function to @record, and stop at the edge of
 * @stack. Return false if the way was lost: the rest is then searched for.
 */
bool arch_walk(struct record *record, const struct position *at, const struct stack *stack);

/* @at is not on a task's stack. If it is on an interrupt stack, describe that. */
bool arch_irq_stack(const struct position *at, struct stack *stack);

/* Without a walker: whether an exception saved registers at @address. */
bool arch_saved_regs(unsigned long address, const struct stack *stack, struct position *at);

/* Call check_stack() with the stack pointer at @top. */
void arch_check_stack_on(unsigned long top);

/* Afterwards: symbols are at hand, but a crash may be under way, so no locks. */

enum flow {
	FLOW_UNKNOWN,
	FLOW_ONWARD,
	FLOW_CALL,		/* to target */
	FLOW_CALL_INDIRECT,
	FLOW_BRANCH,		/* to target, or onward */
	FLOW_JUMP,		/* to target */
	FLOW_LEAVE,		/* a return, or an indirect jump */
};

/* What one instruction does to the flow of control and to the frame. */
struct instruction {
	unsigned int length;
	enum flow flow;
	unsigned long target;
	int grow;		/* bytes by which the stack pointer goes down */
	/*
	 * The frame is linked from when the walker, or a search, can find the
	 * caller through it. link_offset leads from the new stack pointer to
	 * the frame record or the saved return address.
	 */
	bool links;
	bool unlinks;
	int link_offset;
};

/* What a decoder remembers from one instruction of a function to the next. */
struct decoder {
	unsigned int reg;
	long value;
};

/*
 * Fill in @insn, which starts as zeroes. Return false if that can't be done.
 * This and the next need no symbols, and a capture may use them too.
 */
bool arch_decode(unsigned long address, struct decoder *decoder, struct instruction *insn);

/*
 * Whether @address is one that a call would return to: FLOW_CALL and its
 * @target, FLOW_CALL_INDIRECT, FLOW_ONWARD for no, or FLOW_UNKNOWN.
 */
enum flow arch_call_before(unsigned long address, unsigned long *target);

/* Turn the positions that the walker left into depths. @symbol is scratch. */
void arch_place_frames(struct record *record, struct symbol *symbol);

/* In process context. */

/* The address by which ftrace knows an entry of a module's ftrace_callsites. */
unsigned long arch_ftrace_site(unsigned long callsite);

/* For hook=direct: ftrace's site in the function at @start if it seems to have one, or 0. */
unsigned long arch_function_site(unsigned long start);

void arch_direct_trampoline(void);

/* arch_call_before() by arch_decode(), for a call instruction at @address. */
enum flow decode_call(unsigned long address, unsigned long *target);

#endif
