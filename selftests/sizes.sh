#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every size equals the compiler's figure, and stack_max_size is the real stack pointer's depth.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load $ONLY_TEST
sizes=$(expected_sizes)

for kind in plain canary; do
	if [ $kind = canary ] && [ "$(fact has_canary)" = 0 ]; then
		skip "the chain with canaries" "the kernel has no stack protector"
		continue
	fi
	trace $kind
	chain_is_right $kind $kind
	equal "$kind: the maximum is the stack pointer's depth" "$(get stack_max_size)" "$(target_depth)"
	equal "$kind: the trailer says $sizes" "$(trailer sizes)" "$sizes"
	check "$kind: and has no warning" not has '^# warning'
done

equal "the record says who" "$(trailer comm) $(trailer pid) $(trailer stack) $(trailer context)" \
	"$(cat /proc/$$/comm) $$ task task"
check "module functions carry their module" has ' target+0x[0-9a-f]*/0x[0-9a-f]* \[stackhog_test\]$'

finish
