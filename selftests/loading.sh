#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The module can be loaded and unloaded many times, and a load that cannot work fails cleanly.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

loads=${STACKHOG_LOADS:-2}
recorded=0
for round in $(seq "$loads"); do
	# Hooking every function takes seconds under emulation, so most rounds use a filter.
	if long && [ $((round % 10)) = 1 ]; then
		load
	else
		load $ONLY_TEST
	fi
	must scenario plain
	[ "$(get stack_max_size)" -le 0 ] || recorded=$((recorded + 1))
	[ $((round % 20)) != 0 ] || echo "# $round loads"
done
must unload
equal "it records after each of $loads loads" "$recorded" "$loads"
check "and leaves no files" [ ! -e "$HOG" ]

mark_log
check "a bad parameter fails the load" not try_load $ONLY_TEST stale=sometimes
check "with a line that says why" logged '^stackhog: stale: "sometimes" is not'
check "so does a glob that matches nothing" not try_load 'stack_trace_filter=no_such_*'

switch=/proc/sys/kernel/ftrace_enabled
if disposable && { echo 0 >$switch; } 2>/dev/null; then
	undo "echo 1 >$switch"
	check "loading fails with ftrace switched off" not try_load
	check "with a line that says so" logged '^stackhog: ftrace is switched off'
	check "and leaves no files" [ ! -e "$HOG" ]
else
	skip "loading with ftrace switched off" "it can't be switched off here"
fi

finish
