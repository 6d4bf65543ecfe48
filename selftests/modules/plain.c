// SPDX-License-Identifier: GPL-2.0
/* The chain without stack canaries, which decide where GCC puts an arm64 frame record. */

#define LINK(x) plain_##x
#include "chain.h"

whole int run_plain(long unused)
{
	plain_a();
	barrier();
	return 0;
}
