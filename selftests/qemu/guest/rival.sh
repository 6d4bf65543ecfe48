#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# `make proof`: the kernel's own tracer and stackhog, on the selftests' two chains.
# shellcheck source=../../lib.sh
. /stackhog/selftests/lib.sh

score() {
	right=0
	for function in $(chain "$2"); do
		[ "$(size_of "$function")" != "$(compiled "$function")" ] || right=$((right + 1))
	done
	echo "score: $1 $2 $right"
}

load $ONLY_TEST
for kind in plain canary; do
	trace $kind
	score stackhog $kind
done
unload

# Unfiltered, it might keep a deeper stack than the chain's. Its filter has no :mod:.
echo target >$TRACING/stack_trace_filter || exit
echo 1 >/proc/sys/kernel/stack_tracer_enabled || exit
for kind in plain canary; do
	echo 0 >$TRACING/stack_max_size
	scenario $kind
	cat $TRACING/stack_trace >"$TABLE"
	score kernel $kind
done
echo 0 >/proc/sys/kernel/stack_tracer_enabled
