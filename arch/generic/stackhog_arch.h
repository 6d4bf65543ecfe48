/* SPDX-License-Identifier: GPL-2.0 */
/* An architecture of which nothing is known: all is left to defaults.h. */
#ifndef STACKHOG_STACKHOG_ARCH_H
#define STACKHOG_STACKHOG_ARCH_H

#include "compat.h"

#endif
