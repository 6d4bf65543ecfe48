/* SPDX-License-Identifier: GPL-2.0 */
/* The life of one ftrace_ops that makes direct calls. Under the change mutex. */
#ifndef STACKHOG_DIRECT_OPS_H
#define STACKHOG_DIRECT_OPS_H

#include "attach/sites.h"
#include "compat.h"

bool direct_supported(void);
struct ftrace_ops *direct_ops_register(struct sites *sites);
void direct_ops_unregister(struct ftrace_ops *ops);

#endif
