/* SPDX-License-Identifier: GPL-2.0 */
/* What the command does with binaries alone. */
#ifndef STACKHOG_CMD_FRAMES_H
#define STACKHOG_CMD_FRAMES_H

#include "cmd/options.h"

/* This is "stackhog diff", for arguments of which at least one is a binary. */
enum status diff_binaries(const struct options *options);

#endif
