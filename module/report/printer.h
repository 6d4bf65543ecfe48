/* SPDX-License-Identifier: GPL-2.0 */
/* The one printer of tables, for debugfs and the kernel log alike. */
#ifndef STACKHOG_PRINTER_H
#define STACKHOG_PRINTER_H

#include "report/output.h"
#include "resolve/table.h"

extern const char *const stack_names[NR_STACK_KINDS];

void print_name(struct output *out, const char *key, const char *name);
void print_table(struct output *out, const struct table *table);
void print_watermark_trace(struct output *out, const struct table *table);

#endif
