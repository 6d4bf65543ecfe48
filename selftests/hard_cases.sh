#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Tail calls, recursion, faults, frames that grow, stale addresses and stripped modules.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load $ONLY_TEST

trace tail_call
if [ "$(fact count)" = 1 ]; then
	equal "tail call: the jumper has no row" "$(first_rows 3)" "target tail_c tail_a"
	check "tail call: sizes equal the compiler's" sizes_match tail_c tail_a
	check "tail call: the trailer names it" has '^# tail-call: tail_b before row 1$'
else
	skip "tail call" "the compiler makes none on this architecture"
fi

trace indirect
equal "indirect calls and PLTs are walked" "$(first_rows 5)" \
	"target indirect_compare bsearch indirect_search run_indirect"
check "and are not taken for tail calls" not has '^# tail-call: .* before row [0-4]$'

# With each level hooked, this would be 900 captures with interrupts off, and stall a slow guest.
must set_to stack_trace_filter target:mod:stackhog_test
trace recursion 900
must set_to stack_trace_filter :mod:stackhog_test
echo "# recursion went $(fact count) deep"
equal "recursion: every row is there" "$(rows | grep -c "^recurse $(compiled recurse) ")" "$(fact count)"
check "recursion: the table adds up" adds_up

# ftrace leaves its own addresses below the stack pointer. A frame that grows with alloca()
# then contains them, and they must not be taken for rows.
trace grown "0x$(grep -m 1 ' ftrace_caller$' /proc/kallsyms | cut -d ' ' -f 1)"
equal "a frame that grew over the tracer's addresses is walked" "$(first_rows 3)" \
	"target grown run_grown"
check "and its table adds up" adds_up
if [ "$(trailer sizes)" = exact ]; then
	check "and its caller's size is the compiler's" sizes_match run_grown
elif walks && [ "${MACHINE#microblaze}" = "$MACHINE" ]; then
	fail "and its caller's size is the compiler's" "the table is not exact"
else
	# MicroBlaze has no walker either. It is exact only if the prologue gives a frame's
	# whole size.
	skip "and its caller's size is the compiler's" "a search cannot tell where such a frame ends"
fi

trace old_registers
check "an old exception's registers are not followed" sizes_match old_registers run_old_registers

trace stale
cp "$TABLE" "$TMP/without"
check "stale=off shows none" not has '? '
for style in inline column; do
	must set_to stale $style
	snap
	case $style in
	inline) shown=' \{24\}? ' ;;
	column) shown=' \{60,\}# ? ' ;;
	esac
	equal "stale=$style shows the old address in its frame, and no data" \
		"$(sed -n "/) .* stale_holder+/,/) .* run_stale+/ s/^$shown\\([^+]*\\).*/\\1/p" "$TABLE" |
			grep 'stale_\|jiffies\|_ctype' | grep -v stale_holder | sort -u)" stale_earlier
	equal "stale=$style leaves the rows alone" "$(grep -v '^ *#* ? ' "$TABLE")" "$(cat "$TMP/without")"
done
must set_to stale off

must set_to stack_trace_filter search_exception_tables
must set_to through fault_outer:mod:stackhog_test
trace fault
check "fault: the walk goes through it" sizes_match fault_inner fault_outer
check "fault: entry code holds the saved registers" [ "$(rows |
	awk '/^fault_inner / { exit } $2 > most { most = $2 } END { print most }')" -ge "$REGS_SIZE" ]
check "fault: the table adds up" adds_up
equal "fault: and is $(expected_sizes)" "$(trailer sizes)" "$(expected_sizes)"
must set_to through ""

must set_to stack_trace_filter :mod:stackhog_visitor
undo "rmmod stackhog_visitor"
must insmod "$MODULES/stripped.ko" quiet=1
if strings "$MODULES/stripped.ko" | grep -qx visitor_inner; then
	skip "a stripped module is warned of" "relocations keep the local symbols here"
else
	reset
	echo >/sys/module/stackhog_visitor/parameters/run
	snap
	check "a stripped module is warned of" has '^# warning: .*stripped'
	check "and its table adds up" adds_up
fi

finish
