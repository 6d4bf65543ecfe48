#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Overflow a stack for real. The harness reads the verdict off the console.

dmesg -n 5
insmod /stackhog/selftests/modules/stackhog_test.ko
insmod /stackhog/stackhog.ko stack_trace_filter=:mod:stackhog_test
echo overflow >/sys/module/stackhog_test/parameters/run
