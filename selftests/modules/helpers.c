// SPDX-License-Identifier: GPL-2.0
/* What the driver of driver.h calls in another module, and more ways in than a driver has. */

#include <linux/module.h>

#include "test.h"

whole void helper_deep(void)
{
	char locals[600];

	keep(locals);
	target();
	keep(locals);
}
EXPORT_SYMBOL_GPL(helper_deep);

whole void helper_call(void (*function)(void))
{
	char locals[100];

	keep(locals);
	function();
	keep(locals);
}
EXPORT_SYMBOL_GPL(helper_call);

void (*helper_first_in_line)(void);
EXPORT_SYMBOL_GPL(helper_first_in_line);

/* Call these one after another from the same instruction, as a chain of notifiers is. */
static whole void call_in_turn(void (*const *functions)(void), long count)
{
	while (count--)
		(*functions++)();
	barrier();
}

int run_line(long unused)
{
	void (*const line[])(void) = { helper_first_in_line, helper_deep };

	call_in_turn(line, ARRAY_SIZE(line));
	return 0;
}

#define TIMES_10(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define TIMES_110(m, n) TIMES_10(m, n##0) TIMES_10(m, n##1) TIMES_10(m, n##2) TIMES_10(m, n##3) \
	TIMES_10(m, n##4) TIMES_10(m, n##5) TIMES_10(m, n##6) TIMES_10(m, n##7) TIMES_10(m, n##8) \
	TIMES_10(m, n##9) TIMES_10(m, n##a)
#define TIMES_1100(m) TIMES_110(m, 0) TIMES_110(m, 1) TIMES_110(m, 2) TIMES_110(m, 3) \
	TIMES_110(m, 4) TIMES_110(m, 5) TIMES_110(m, 6) TIMES_110(m, 7) TIMES_110(m, 8) \
	TIMES_110(m, 9)

#define DEFINE_MANY(n) static whole void many_##n(void) { barrier(); }
#define LIST_MANY(n) many_##n,

TIMES_1100(DEFINE_MANY)

int run_many(long count)
{
	static void (*const many[])(void) = { TIMES_1100(LIST_MANY) };

	if (count > ARRAY_SIZE(many))
		return -EINVAL;
	call_in_turn(many, count);
	return 0;
}
