#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records that fill warn_percent of their stack, and damaged stacks, are written to the kernel log.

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

# A reset first logs any record that is waiting, so this needs no polling.
must set_to warn_percent 0
mark_log
must as greedy deep $((STACK_SIZE * 3 / 4))
reset
equal "0 is never" "$(warnings)" 0

held_back() {
	log_since_mark | sed -n 's/^stackhog: the rate limit held back \([0-9]*\) deep.*storm.*/\1/p'
}

# storm N: reload stackhog, to start its rate limit afresh, and have N tasks set a record each.
storm() {
	load stack_trace_filter=target warn_percent=10
	mark_log
	started=$(cut -d . -f 1 /proc/uptime)
	for i in $(seq "$1"); do
		must as "storm$i" deep $((STACK_SIZE / 2))
	done
}

for end in reset unload; do
	storm 16
	must $end
	# The rate limit allows three in every five seconds, so a slow machine may log more.
	most=$((3 + 3 * (($(cut -d . -f 1 /proc/uptime) + 1 - started) / 5)))
	check "$end: a storm's first three are logged" [ "$(warnings)" -ge 3 ]
	check "$end: and no more than the limit allows" [ "$(warnings)" -le $most ]
	equal "$end: the rest are accounted for" "$(($(warnings) + $(held_back) + 0))" 16
done

all_logged() {
	[ "$(warnings)" = 4 ]
}
storm 4
check "what the limit holds back is logged later" poll 30 all_logged

load stack_trace_filter=target
mark_log
trace damage
check "a damaged end marker is in the record" has '^# warning: the end-of-stack marker'
check "and in the log" poll 20 logged '^# warning: the end-of-stack marker'

load enabled=0
for round in first second; do
	mark_log
	must scenario damaged_exit
	check "the $round task that exits with a damaged marker is logged, with tracing off" \
		poll 20 logged '^stackhog: a task exited with a damaged stack: overflowed used'
done

finish
