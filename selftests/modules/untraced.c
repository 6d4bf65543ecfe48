// SPDX-License-Identifier: GPL-2.0
/* A module with no ftrace sites, as many under lib/ are. */

#include <linux/module.h>

static int __init untraced_init(void)
{
	return 0;
}

static void __exit untraced_exit(void)
{
}

module_init(untraced_init);
module_exit(untraced_exit);
MODULE_DESCRIPTION("Cannot be traced, for stackhog's selftests");
MODULE_LICENSE("GPL");
