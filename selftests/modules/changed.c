// SPDX-License-Identifier: GPL-2.0

#define CHANGED 1
#include "driver.h"
