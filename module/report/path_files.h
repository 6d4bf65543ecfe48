/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of paths, steady_paths, functions and frame_depths. */
#ifndef STACKHOG_PATH_FILES_H
#define STACKHOG_PATH_FILES_H

#include "report/snapshot.h"

int snapshot_paths(struct snapshot *snapshot);
int snapshot_steady_paths(struct snapshot *snapshot);
int snapshot_functions(struct snapshot *snapshot);
int snapshot_frame_depths(struct snapshot *snapshot);

#endif
