#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On a kernel that was booted with debugfs=off, loading fails and says why.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

grep -qw debugfs=off /proc/cmdline || skip_all "the kernel has debugfs"

mark_log
check "loading fails without debugfs" not try_load
check "with a line that says why" logged '^stackhog: debugfs is not available'

finish
