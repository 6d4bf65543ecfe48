#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Load, read and reset, with every function traced.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load
ls -R /sys/module >/dev/null
check "tracing starts at once" [ "$(get stack_max_size)" -gt 0 ]
equal "the settings' defaults" \
	"$(get enabled) [$(get stack_trace_filter)] [$(get through)] $(get stale) $(get warn_percent)" \
	"1 [] [] off 90"

must set_to enabled 0
snap
check "a real stack adds up" adds_up
equal "row 0's depth is the maximum" "$(rows | awk 'NR == 1 { print $3 }')" "$(get stack_max_size)"
equal "the trailer's keys" "$(sed -n 's/^# \([a-z-]*\):.*/\1/p' "$TABLE" | head -n 9 | xargs)" \
	"comm pid cpu stack context time stack-size headroom sizes"
equal "stack-size" "$(trailer stack-size)" "$STACK_SIZE"
check "hogs adds up" adds_up "$HOG/hogs"
# Not every machine has interrupt stacks, or has used one by now.
check "irq_stack_trace adds up" adds_up_or_is_empty "$HOG/irq_stack_trace"
dd if="$HOG/stack_trace" of="$TMP/bytewise" bs=1 2>/dev/null
check "reads of one byte give the same text" cmp "$TABLE" "$TMP/bytewise"
equal "no file shows an address" "$(cat "$HOG"/* | sed 's/\.llvm\.[0-9]*//' |
	grep -E '[0-9a-f]{12}|0x[0-9a-f]{8}')" ""
check "stats counts captures" [ "$(stat_of captures)" -gt 0 ]
if [ "$STACK_SIZE" -le 16384 ]; then
	cpus=$(($(sed 's/.*[-,]//' /sys/devices/system/cpu/possible) + 1))
	check "memory is under 2 MiB and 64 KiB a CPU" \
		[ "$(stat_of memory_bytes)" -lt $((2097152 + 65536 * cpus)) ]
else
	skip "memory is under 2 MiB and 64 KiB a CPU" "stacks are bigger than 16 KiB"
fi

maximum=$(get stack_max_size)
must scenario deep $((maximum + 256))
equal "enabled=0 keeps the record and takes no new one" "$(get stack_max_size)" "$maximum"
if [ -r $TRACING/enabled_functions ]; then
	check "enabled=0 leaves no function hooked" not grep -q '^target ' $TRACING/enabled_functions
else
	skip "enabled=0 leaves no function hooked" "tracefs is not mounted"
fi

exec 3<"$HOG/stack_trace"
reset
check "an open file keeps its snapshot" cmp "$TABLE" - <&3
check "an open file keeps the module loaded" not rmmod stackhog
exec 3<&-
equal "a reset leaves the bare header" "$(get stack_trace)" \
	"        Depth    Size   Location    (0 entries)
        -----    ----   --------"
equal "and no maximum" "$(get stack_max_size) $(get irq_stack_max_size)" "0 0"

floor=$((STACK_SIZE * 5 / 8))
reset $floor
must set_to stack_trace_filter :mod:stackhog_test
must set_to enabled 1
must scenario deep $((floor - 256))
equal "N is read back until a stack is deeper" "$(get stack_max_size) $(get irq_stack_max_size)" \
	"$floor $floor"
must scenario deep $((floor + 1024))
equal "and then the deeper one is" "$(get stack_max_size)" "$(target_depth)"

for name in stack_max_size irq_stack_max_size enabled stack_trace_filter through stale \
	warn_percent hook; do
	[ "$(cat "$PARAMETERS/$name")" = "$(get $name)" ] || differing="$differing $name"
done
equal "every setting is a parameter too" "$differing" ""

finish
