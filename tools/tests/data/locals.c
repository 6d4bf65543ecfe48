// SPDX-License-Identifier: GPL-2.0
/* Compiled as a stand-in for the kernel and for a module. Tests find the marked lines. */

struct request {
	char payload[600];
};

/* Called through a pointer, so that the compiler cannot see what it does. */
void (*sink)(void *p);

static inline void helper(void)
{
	short grid[10][15];

	sink(grid); /* call */
}

void outer(void)
{
	static char not_on_the_stack[5000];
	struct request request;
	char optimised_away[400];

	if (0)
		sink(optimised_away);
	sink(not_on_the_stack);
	sink(&request);
	helper(); /* inlined */
}
