// SPDX-License-Identifier: GPL-2.0

#define NAME(x) visitor_##x
#include "guest.h"

module_init(visitor_init);
module_exit(visitor_exit);
MODULE_DESCRIPTION("Comes and goes, for stackhog's selftests");
