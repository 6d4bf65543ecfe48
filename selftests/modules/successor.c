// SPDX-License-Identifier: GPL-2.0

#define NAME(x) successor_##x
#include "guest.h"

module_init(successor_init);
module_exit(successor_exit);
MODULE_DESCRIPTION("Takes the addresses of stackhog_visitor under other names");
