/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of the joins file. */
#ifndef STACKHOG_JOIN_FILE_H
#define STACKHOG_JOIN_FILE_H

#include "report/snapshot.h"

int snapshot_joins(struct snapshot *snapshot);

#endif
