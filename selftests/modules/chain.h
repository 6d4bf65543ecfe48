/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Five frames of very different sizes, so that one charged to its neighbour
 * shows. Define LINK(x) to name them before including this.
 */

#include "test.h"

static whole void LINK(e)(void)
{
	char locals[200];

	note_sp(real_sp(locals));
	target();
	keep(locals);
}

/* Full of copies of its own return address, which a search by value falls for. */
static whole void LINK(d)(void)
{
	void *copies[800 / sizeof(void *)];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(copies); i++)
		copies[i] = __builtin_return_address(0);
	keep(copies);
	LINK(e)();
	keep(copies);
}

static whole void LINK(c)(void)
{
	LINK(d)();
	barrier();
}

static whole void LINK(b)(void)
{
	char locals[1536];

	keep(locals);
	LINK(c)();
	keep(locals);
}

static whole void LINK(a)(void)
{
	char locals[48];

	keep(locals);
	LINK(b)();
	keep(locals);
}
