/* SPDX-License-Identifier: GPL-2.0 */
/* Run another program. */
#ifndef STACKHOG_LIVE_CHILD_H
#define STACKHOG_LIVE_CHILD_H

#include <stdbool.h>

/*
 * Between these two, signals do not end us: they wait to be passed on to the
 * child that child_run() is running, or for signals_release().
 */
void signals_hold(void);
void signals_release(void);

/*
 * Run a command to its end, with signals held. Returns NULL if it succeeded,
 * or else words to follow its name, such as "exited with status 1".
 */
const char *child_run(char *const argv[], bool stdout_to_stderr);
/* The same, but the child first calls @prepare, which returns false with errno set. */
const char *child_run_after(bool (*prepare)(void), char *const argv[], bool stdout_to_stderr);

#endif
