/* SPDX-License-Identifier: GPL-2.0 */
/* Tell records, paths and halves apart by their trailers. */
#ifndef STACKHOG_READ_TABLE_KINDS_H
#define STACKHOG_READ_TABLE_KINDS_H

#include "model/trace.h"

/* Move the paths and halves out of the records that parse_tables() has added. */
int separate_tables(struct trace *trace, const char *name);

#endif
