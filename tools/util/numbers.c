// SPDX-License-Identifier: GPL-2.0
/* Write numbers so that people can read them. */
#include <stdlib.h>

#include "util/numbers.h"
#include "util/pool.h"

const char *commas(long long n)
{
	char buf[32], *p = buf + sizeof(buf);
	long long rest = llabs(n);

	for (int digits = 0; rest || !digits; digits++, rest /= 10) {
		if (digits && digits % 3 == 0)
			*--p = ',';
		*--p = '0' + rest % 10;
	}
	if (n < 0)
		*--p = '-';
	return pool_strndup(p, buf + sizeof(buf) - p);
}

const char *signed_commas(long long n)
{
	return pool_printf("%s%s", n > 0 ? "+" : "", commas(n));
}

const char *plural(long long n, const char *noun)
{
	return pool_printf("%s %s%s", commas(n), noun, n == 1 ? "" : "s");
}

const char *percent(long long part, long long whole)
{
	return whole > 0 ? pool_printf("%.0f%%", 100.0 * part / whole) : "-";
}
