// SPDX-License-Identifier: GPL-2.0
/* Messages for the user, on standard error. */
#include <stdarg.h>
#include <stdio.h>

#include "util/message.h"
#include "util/pool.h"
#include "util/printable.h"

/* Messages quote file names and arguments, which may hold anything. */
static __printf(1, 0) void vnotice(const char *fmt, va_list args)
{
	fprintf(stderr, "stackhog: %s\n", printable(pool_vprintf(fmt, args)));
}

void notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnotice(fmt, args);
	va_end(args);
}

int fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnotice(fmt, args);
	va_end(args);
	return -1;
}
