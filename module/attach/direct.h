/* SPDX-License-Identifier: GPL-2.0 */
/* hook=direct. All under the mutex. */
#ifndef STACKHOG_DIRECT_H
#define STACKHOG_DIRECT_H

#include "base/module_list.h"
#include "base/patterns.h"

bool direct_supported(void);
int direct_attach(const struct patterns *filter, const struct patterns *left_out);
int direct_attach_module(const struct patterns *filter, struct loaded *loaded);
void direct_drop_section(struct loaded *loaded, enum section section);
void direct_detach(void);

#endif
