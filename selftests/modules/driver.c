// SPDX-License-Identifier: GPL-2.0

#define CHANGED 0
#include "driver.h"
