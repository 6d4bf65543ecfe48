// SPDX-License-Identifier: GPL-2.0
/* A function that uses as much stack as it is asked to. */
#include <linux/module.h>
#include <linux/string.h>

#include "sample_library.h"

noinline int sample_descend(unsigned int levels)
{
	char scratch[800];
	int below = 0;

	memzero_explicit(scratch, sizeof(scratch));
	if (levels > 1)
		below = sample_descend(levels - 1);
	return below + READ_ONCE(scratch[levels % sizeof(scratch)]);
}
EXPORT_SYMBOL_GPL(sample_descend);

MODULE_DESCRIPTION("The lower half of a sample driver");
MODULE_LICENSE("GPL");
