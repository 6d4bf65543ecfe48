#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
set -e
insmod sample_library.ko
insmod sample_front.ko
echo "$1" >/sys/module/sample_front/parameters/levels
echo "came back from $1 levels"
