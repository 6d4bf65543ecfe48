/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_INPUT_H
#define STACKHOG_INPUT_H

#include "trace.h"

/* A file's bytes with a NUL after them, or NULL with errno set. */
char *read_file(const char *path, size_t *len);

/* Fill an empty trace from tables or JSON. A @path of "-" is stdin. */
int trace_load(struct trace *trace, const char *path);

/* The same from memory. @text has a NUL after it, and is overwritten. */
int trace_parse(struct trace *trace, char *text, size_t len, const char *name);

#endif
