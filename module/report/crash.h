/* SPDX-License-Identifier: GPL-2.0 */
/* Log the fullest record after an oops or a panic. */
#ifndef STACKHOG_CRASH_H
#define STACKHOG_CRASH_H

int crash_init(void);
void crash_exit(void);

#endif
