/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A chain of five functions that ends in target(). Their frames have very different sizes,
 * so a test notices if one is charged to its neighbour. Before including this, define
 * LINK(x) to give the functions their names.
 */

#include "test.h"

static whole void LINK(e)(void)
{
	char locals[200];

	note_sp(real_sp(locals));
	target();
	keep(locals);
}

/* This frame is full of copies of its return address, to mislead a tracer that searches for it. */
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
