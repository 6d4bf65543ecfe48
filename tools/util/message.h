/* SPDX-License-Identifier: GPL-2.0 */
/* Messages for the user, on standard error. */
#ifndef STACKHOG_UTIL_MESSAGE_H
#define STACKHOG_UTIL_MESSAGE_H

#include "util/macros.h"

/* Both write one line to stderr. fail() returns -1, for "return fail(...)". */
__printf(1, 2) void notice(const char *fmt, ...);
__printf(1, 2) int fail(const char *fmt, ...);

#endif
