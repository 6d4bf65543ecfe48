#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With `through` set, only the stacks that pass through that function or module are recorded.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

depth=$((STACK_SIZE / 2))
load stack_trace_filter=target through=through_here

trace through $depth
check "it follows a task across a sleep and a migration" has ' through_here+'
equal "deeper calls before and after it don't count" \
	"$(get stack_max_size)" "$(target_depth "$(fact count)")"

reset 100
must scenario through $depth
must set_to through pointer_shallow:mod:stackhog_test
equal "a change forgets the records and keeps N" "$(get stack_max_size) $(get through)" \
	"100 pointer_shallow:mod:stackhog_test"
must scenario pointer
equal "a neighbour called from the same site doesn't count" \
	"$(get stack_max_size)" "$(target_depth "$(fact count)")"

must set_to through target:mod:stackhog_test
trace plain
equal "the function's own entry counts" "$(get stack_max_size)" "$(target_depth)"

must set_to through plain_c:mod:stackhog_test
reset
must scenario softirq
check "it works in interrupts" grep -q ' plain_c+' "$HOG/irq_stack_trace" "$HOG/stack_trace"

must set_to stack_trace_filter "target :mod:stackhog_visitor"
must set_to through :mod:stackhog_visitor
must scenario deep $((depth + 1024))
equal "nothing passes through a module that isn't there" \
	"$(get stack_max_size) $(get irq_stack_max_size)" "0 0"
must insert stackhog_visitor
snap
check "it takes effect in time for the init function" has "$INIT_ROW"

: >"$HOG/through"
trace deep $depth
equal "emptied, it records any stack" "$(get stack_max_size)" "$(target_depth)"

finish
