// SPDX-License-Identifier: GPL-2.0
/* The chain with stack canaries, which decide where GCC puts an arm64 frame record. */

#define LINK(x) canary_##x
#include "chain.h"

whole int run_canary(long unused)
{
	canary_a();
	barrier();
	return 0;
}
