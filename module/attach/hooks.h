/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks that the settings ask for. */
#ifndef STACKHOG_HOOKS_H
#define STACKHOG_HOOKS_H

#include "base/code_map.h"

struct hooks {
	bool enabled;
	bool direct;
	struct patterns *filter;
	struct selection selection;
	/*
	 * The system calls and joins of @selection. hooks_change() works this out. They
	 * are called so often that the sampler leaves them to the marker where it can.
	 */
	struct patterns *frequent;
};

/* Under the mutex. */
const struct hooks *hooks_wanted(void);
int hooks_change(struct hooks wanted);
int hooks_start(void);
void hooks_stop(void);
void hooks_add_module(struct loaded *loaded);
void hooks_miss_module(const struct module *module);
void hooks_drop_section(struct loaded *loaded, enum section section);
size_t hooks_memory(void);

/* Once nothing else can run. */
void hooks_free(void);

#endif
