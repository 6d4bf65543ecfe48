/* SPDX-License-Identifier: GPL-2.0 */
/* Put the functions that patterns name into the filter of an ftrace_ops. */
#ifndef STACKHOG_SELECT_H
#define STACKHOG_SELECT_H

#include "modules.h"
#include "patterns.h"

struct ftrace_ops *select_alloc(void);
void select_free(struct ftrace_ops *ops);

/* These add to an unregistered @ops, and return whether anything matched, or an error. */
int select_glob(struct ftrace_ops *ops, const char *glob);
int select_section(struct ftrace_ops *ops, const struct patterns *patterns,
		   const struct loaded *loaded, enum section section);
int select_kernel(struct ftrace_ops *ops, const struct patterns *patterns);
int select_everywhere(struct ftrace_ops *ops, const struct patterns *patterns);

bool select_would_match(const struct patterns *patterns, const struct loaded *loaded,
			enum section section);
int select_check_glob(const char *glob);

#endif
