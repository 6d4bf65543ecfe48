/* SPDX-License-Identifier: GPL-2.0 */
/* The one printer of tables, for debugfs and the kernel log alike. */
#ifndef STACKHOG_PRINTER_H
#define STACKHOG_PRINTER_H

#include "report/output.h"
#include "resolve/table.h"

void print_table(struct output *out, const struct table *table);
void print_watermark_trace(struct output *out, const struct table *table);

#endif
