/* SPDX-License-Identifier: GPL-2.0 */
/* Read saved JSON. Documentation/command.rst defines the format. */
#ifndef STACKHOG_READ_SAVED_H
#define STACKHOG_READ_SAVED_H

#include "model/trace.h"

int saved_read(struct trace *trace, const char *text, size_t len, const char *name);

#endif
