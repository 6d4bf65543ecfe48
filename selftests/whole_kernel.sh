#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The tests that need every function to be hooked. Each change of the hooks then takes
# seconds under emulation, so they run only with STACKHOG_LONG=1.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

needs_long
depth=$((STACK_SIZE / 2))
load through=through_here

trace through $depth
check "through: the deepest call beneath it is recorded" \
	[ "$(get stack_max_size)" -ge "$(target_depth "$(fact count)")" ]
snap hogs
equal "through: no hog is without it" "$(grep -c ' through_here+' "$TABLE")" "$(grep -c Depth "$TABLE")"

must set_to through :mod:stackhog_visitor
captures=$(stat_of captures)
ls -R /sys/module >/dev/null
equal "through: nothing is captured while it doesn't run" "$(stat_of captures)" "$captures"
must insert stackhog_visitor
snap
check "through: a module's init function counts" has "$INIT_ROW"

must set_to through ""
echo >/sys/module/stackhog_visitor/parameters/run
check "a module loaded later is covered" grep -q ' visitor_inner+' "$HOG/hogs"
must rmmod stackhog_visitor
reset
ls -R /sys/module >/dev/null
snap hogs
check "and outlived" has ' [0-9]*) '
check "with tables that add up" adds_up
if walks; then
	check "and have no frame of stackhog's" not has '\[stackhog\]'
else
	skip "and have no frame of stackhog's" "a search may take an old address for a frame"
fi
equal "the hook is still the one asked for" "$(get hook)" "$HOOK"

finish
