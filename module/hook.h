/* SPDX-License-Identifier: GPL-2.0 */
/* The way from a traced call to a record. */
#ifndef STACKHOG_HOOK_H
#define STACKHOG_HOOK_H

#include "cpu.h"

/* hook.c */
void hook_callback(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		   struct ftrace_regs *fregs);
void hook_marker(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
		 struct ftrace_regs *fregs);
void hook_direct(unsigned long ip, unsigned long parent, unsigned long sp, unsigned long fp);
void hook_pause(bool pause);

/* check_stack.c */
bool check_stack(void);

/* capture.c */
void capture_begin(struct record *record, struct task_struct *task,
		   const struct stack *stack, unsigned long sp);
void capture_frames(struct record *record, const struct position *at, const struct stack *stack);
void capture_words(struct record *record, unsigned long sp, const struct stack *stack);

#endif
