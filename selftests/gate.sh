#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The gate: no false alarm between runs of one driver, and no regression missed in its next version.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

RUNS=12
UNCHANGED="steady lucky callback interrupt wake jump"
CHANGED="slight deepest shallow leaf chain outward"

# save NAME WAY...: one run, in which every function is traced.
save() {
	name=$1
	shift
	echo "# run $name"
	# shellcheck disable=SC2016 # for the inner shell
	"$COMMAND" run --through :mod:stackhog_gate -o "$TMP/$name.json" -- \
		sh -ec 'for way in "$@" "$@"; do echo >"$0/$way"; done' "$DRIVER" "$@" >"$TABLE" 2>&1
}

compare() {
	"$COMMAND" diff --tolerance 256 "$TMP/$1.json" "$TMP/$2.json" >"$TABLE" 2>&1
}

# verdicts WAY: the exit statuses of comparing each baseline with the run of this way in.
verdicts() {
	for old in $(seq $RUNS); do
		compare "$old" "$1"
		echo $?
	done | sort -u | xargs
}

# grown FUNCTION...: the sum of their frames in the driver's next version, by the compiler.
grown() {
	awk -F '\t' -v names=" $* " '{ sub(/.*:/, "", $1) } index(names, " " $1 " ") { sum += $2 }
		END { print sum }' "$MODULES/changed.sizes" "$MODULES/helpers.su"
}

# catches WAY WHAT FUNCTION BYTES: the regression fails every time, and is named with its bytes.
catches() {
	equal "$2 fails" "$(verdicts "$1")" 1
	tr -d , <"$TABLE" | tr -s '\n ' ' ' | tr + '\n' | grep '^[0-9]*: ' >"$TMP/regressions"
	check "and the failure names $3, the way in and $4 bytes" \
		sh -c "grep $3 $TMP/regressions | grep $1_set | grep -e '-> $4)'"
}

needs_long
needs_command
walks || skip_all "the gate needs a walker to tell luck from growth"
load joins=1
must insert stackhog_gate

alarms=
for new in $(seq $RUNS); do
	# shellcheck disable=SC2086 # one word to a way in
	must save "$new" $UNCHANGED $CHANGED
	for old in $(seq $((new - 1))); do
		compare "$old" "$new" || alarms="$alarms $old:$new"
		compare "$new" "$old" || alarms="$alarms $new:$old"
	done
done
equal "no pair of $RUNS runs of one driver fails" "$alarms" ""

must rmmod stackhog_gate
must insmod "$MODULES/changed.ko"
for way in $CHANGED; do
	# shellcheck disable=SC2086 # one word to a way in
	must save "$way" $UNCHANGED "$way"
done

equal "a frame that grew by 100 bytes passes" "$(verdicts slight)" 0
check "and a way in that ran only once is said to have" has 'leaf_set'
catches deepest "600 bytes on the deepest path" deepest_frame "$(grown deepest_frame)"
catches shallow "600 bytes on a shallow path" shallow_frame "$(grown shallow_frame)"
catches leaf "600 bytes in a leaf" leaf_frame "$(grown leaf_frame)"
catches chain "600 bytes in a chain of small frames" chain_ \
	"$(grown chain_set chain_1 chain_2 chain_3 chain_4 chain_end)"
catches outward "600 bytes in a new call to another module" helper_deep \
	$(($(grown outward_set helper_deep) + $(entry_size target)))

finish
