#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sizes still equal the compiler's when interrupts land anywhere in the chain, or in the hook.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# Some of these are called on the task's stack as an interrupt begins and ends.
ENTRY_CODE='*irq*,*context*'
rounds=${STACKHOG_ROUNDS:-4}

expected=
for function in target $(chain plain) run_plain run_storm; do
	expected="$expected $function $(compiled "$function")"
done

# With frame pointers, x86 cannot always tell whether an interrupted function has made its frame.
may_guess=$(fact x86_frame_pointers)
walks || may_guess=1

# Each task name keeps a record of its own, so one round gives 16 tables.
storm() (
	for round in $(seq "$rounds"); do
		printf storm >/proc/self/comm
		set_to stack_max_size 0 || exit
		for name in a b c d e f g h i j k l m n o p; do
			printf storm-%s $name >/proc/self/comm
			scenario storm $((round % 4 + 1)) || exit
		done
		get hogs
		echo
	done
)

# weather WHAT FILTER
weather() {
	must set_to stack_trace_filter "$2"
	storm >"$TMP/storm"
	check "$1: the storm is recorded" grep -q ' run_storm+' "$TMP/storm"
	check "$1: the tables add up" adds_up "$TMP/storm"
	if awk -v chain="$expected" -v may_guess="$may_guess" -f "$HERE/storm.awk" "$TMP/storm" >"$TMP/why"; then
		pass "$1: sizes equal the compiler's"
	else
		fail "$1: sizes equal the compiler's" "$(cat "$TMP/why")"
	fi
}

load $ONLY_TEST
case $MACHINE-$(uname -r) in
aarch64-5.10.*) skip "interrupts in untraced code" "they make no traced call on a task's stack" ;;
*) weather "interrupts in untraced code" "$ENTRY_CODE" ;;
esac
weather "interrupts in traced code" "$ENTRY_CODE,:mod:stackhog_test"
! long || weather "every function traced" ""

finish
