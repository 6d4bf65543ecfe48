/* SPDX-License-Identifier: GPL-2.0 */
/* Attach the hooks that the settings ask for. All under the control lock. */
#ifndef STACKHOG_ATTACH_H
#define STACKHOG_ATTACH_H

#include "compat.h"
#include "modules.h"
#include "patterns.h"

/* The caller keeps the patterns alive until it attaches others. */
struct hooks {
	bool enabled;
	bool direct;
	struct patterns *filter;
	struct patterns *through;
};

/* attach.c */
int attach(const struct hooks *wanted);
bool attach_is_direct(void);
void attach_module(struct loaded *loaded);
void attach_drop_section(struct loaded *loaded, enum section section);
int attach_callback(struct ftrace_ops *ops, ftrace_func_t function);
void attach_free(struct ftrace_ops *ops, int err);
bool attach_is_stuck(void);
void attach_release(struct ftrace_ops *ops);

/* direct.c */
bool direct_supported(void);
int direct_attach(const struct patterns *filter);
int direct_attach_module(const struct patterns *filter, struct loaded *loaded);
void direct_drop_section(struct loaded *loaded, enum section section);
void direct_detach(void);

#endif
