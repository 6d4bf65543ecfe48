/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_THROUGH_H
#define STACKHOG_THROUGH_H

#include "base/percpu.h"
#include "base/module_list.h"
#include "base/patterns.h"

/* Of a watch: the function is certainly not on this stack. */
#define MARK_CLEAR 0UL

/* Under the mutex. */
void through_start(const struct patterns *patterns);
void through_add_module(const struct loaded *loaded);
void through_drop_range(const struct extent *range);

/* With the CPU claimed. */
void through_step(struct watch *watch, const struct position *at);
bool through_confirm(struct watch *watch, const struct capture *capture);
void through_remember(const struct watch *watch);
unsigned long through_recall(const struct stack *stack);

#endif
