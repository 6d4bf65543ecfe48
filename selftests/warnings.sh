#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records past warn_percent go to the kernel log.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=target warn_percent=60

warnings() {
	log_since_mark | grep -c '^stackhog: deep stack'
}

mark_log
must as modest deep $((STACK_SIZE / 2))
must as greedy deep $((STACK_SIZE * 11 / 16))
check "a record past the mark is logged" poll 20 logged '^# sizes: '
check "with who and how deep" logged "^stackhog: deep stack: greedy used $(target_depth) of $STACK_SIZE"
snap
equal "as the file has it" "$(log_since_mark | sed -n '/ Depth /,/^# sizes/p')" \
	"$(sed '/^# sizes/q' "$TABLE")"
equal "one short of the mark is not" "$(warnings)" 1

# A reset logs whatever is due, so there is nothing to wait for.
must set_to warn_percent 0
mark_log
must as greedy deep $((STACK_SIZE * 3 / 4))
reset
equal "0 is never" "$(warnings)" 0

must set_to warn_percent 10
mark_log
for i in $(seq 16); do
	must as "storm$i" deep $((STACK_SIZE / 2))
done
reset
check "a storm is rate-limited" [ "$(warnings)" -lt 16 ]

load stack_trace_filter=target
mark_log
trace damage
check "a damaged end marker is in the record" has '^# warning: the end-of-stack marker'
check "and in the log" poll 20 logged '^# warning: the end-of-stack marker'

finish
