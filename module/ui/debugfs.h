/* SPDX-License-Identifier: GPL-2.0 */
/* The files in /sys/kernel/debug/stackhog/. */
#ifndef STACKHOG_DEBUGFS_H
#define STACKHOG_DEBUGFS_H

int files_create(void);
void files_remove(void);

#endif
