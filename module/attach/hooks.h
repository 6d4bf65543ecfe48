/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks that the settings ask for. */
#ifndef STACKHOG_HOOKS_H
#define STACKHOG_HOOKS_H

#include "base/module_list.h"
#include "base/patterns.h"

struct hooks {
	bool enabled;
	bool direct;
	struct patterns *filter;
	struct patterns *through;
};

/* Under the mutex. */
const struct hooks *hooks_wanted(void);
int hooks_change(struct hooks wanted);
int hooks_start(void);
void hooks_stop(void);
void hooks_add_module(struct loaded *loaded);
void hooks_drop_section(struct loaded *loaded, enum section section);
size_t hooks_memory(void);

/* Once nothing else can run. */
void hooks_free(void);

#endif
