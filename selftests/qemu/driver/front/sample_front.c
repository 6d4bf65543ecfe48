// SPDX-License-Identifier: GPL-2.0
/* Writing N to the parameter "levels" recurses N deep. */
#include <linux/kernel.h>
#include <linux/module.h>

#include "sample_library.h"

static int set_levels(const char *text, const struct kernel_param *param)
{
	unsigned int levels;

	return kstrtouint(text, 0, &levels) ?: sample_descend(levels);
}

static const struct kernel_param_ops levels_ops = { .set = set_levels };
module_param_cb(levels, &levels_ops, NULL, 0200);

MODULE_DESCRIPTION("The upper half of a sample driver");
MODULE_LICENSE("GPL");
