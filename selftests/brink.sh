#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A traced call with almost no stack left does not overflow it, and is recorded correctly.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

disposable || skip_all "a failure would crash the machine: set STACKHOG_DISPOSABLE=1"
load stack_trace_filter=target warn_percent=0

case $MACHINE-$(uname -r)-$(fact has_kasan) in
x86_64-6.12.*-0 | aarch64-6.12.*-0) least=400 ;;
*) least=1400 ;;
esac

for left in 2000 $least; do
	trace brink "$left"
	equal "$left left: the depth is right" "$(get stack_max_size)" "$(target_depth)"
	equal "$left left: and the headroom" "$(trailer headroom)" $(($(fact count) - $(entry_size target)))
	check "$left left: no more were" [ "$(fact count)" -le "$left" ]
	equal "$left left: and the rows" \
		"$(rows | sed 's/ .*//; /^descend_s/d; /^run_brink$/q' | xargs)" "target descend run_brink"
	check "$left left: the table adds up" adds_up
	equal "$left left: and is $(expected_sizes)" "$(trailer sizes)" "$(expected_sizes)"
done

finish
