/* SPDX-License-Identifier: GPL-2.0 */
/* Put the functions that patterns name into the filter of an ftrace_ops. All under the mutex. */
#ifndef STACKHOG_FTRACE_FILTER_H
#define STACKHOG_FTRACE_FILTER_H

#include "base/module_list.h"
#include "base/patterns.h"

/* These add to an unregistered @ops, and return whether anything matched, or an error. */
int filter_add_section(struct ftrace_ops *ops, const struct patterns *patterns,
		       const struct loaded *loaded, enum section section);
int filter_add_kernel(struct ftrace_ops *ops, const struct patterns *patterns,
		      const struct patterns *left_out);
int filter_add_everywhere(struct ftrace_ops *ops, const struct patterns *patterns);

int filter_leave_out(struct ftrace_ops *ops, const struct patterns *patterns);
void filter_note_matches(struct patterns *patterns, const struct loaded *loaded);
bool filter_would_match(const struct patterns *patterns, const struct loaded *loaded,
			enum section section);
int filter_check_glob(const char *glob, bool clones);

#endif
