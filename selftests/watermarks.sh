#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Watermarks include the frames of leaf functions, need no hook, and cover the time before
# stackhog was loaded.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

must scenario leaf
pid=$(fact count)
depth=$(fact depth)
load enabled=0

line_of() {
	awk -v pid="$1" '$3 == pid { print $1, $2, $4 }' "$HOG/watermarks"
}

has_line() {
	[ -n "$(line_of "$1")" ]
}

# The sum of a column of the histogram: 2 for the live tasks, 3 for those that exited.
total() {
	awk -v column="$1" '!/^#/ { sum += $column } END { print sum }' "$HOG/histogram"
}

equal "a leaf from before loading is seen to the byte" "$(line_of "$pid")" "$depth $STACK_SIZE leaf"
snap watermarks
check "the list has a header" has '^# *used *size *pid *comm$'
equal "and the deepest first" "$(awk '!/^#/ && $3 > 0 { print $1 }' "$TABLE")" \
	"$(awk '!/^#/ && $3 > 0 { print $1 }' "$TABLE" | sort -rn)"

if [ "$MACHINE" = ppc64le ]; then
	must scenario patched
	equal "a live patch's notes at the end of the stack are not use" \
		"$(line_of $$ | awk '{ print ($1 < $2 - 1024) }')" 1
else
	skip "a live patch's notes at the end of the stack are not use" "only ppc64le keeps any"
fi

before=$(total 3)
must scenario stop
check "a task that exits is kept" poll 10 has_line "-$pid"
equal "with its watermark" "$(line_of "-$pid")" "$depth $STACK_SIZE leaf"
check "and counted" [ "$(total 3)" -gt "$before" ]
snap histogram
equal "the histogram has a line for each KiB" "$(awk '!/^#/ { n++; last = $1 } END { print n, last }' "$TABLE")" \
	"$((STACK_SIZE / 1024)) $STACK_SIZE"
check "and the leaf on its line" has "^ *$(((depth + 1023) / 1024 * 1024))  *[0-9]*  *[1-9]"

# Use kernel threads, because STACKLEAK wipes a stack on each return to user space.
must scenario race $((STACK_SIZE * 7 / 8))
poll 10 grep -q -e '-[0-9]* racer$' "$HOG/watermarks"
snap watermark_trace
check "watermark_trace has the deepest stack's addresses" has '^ *[0-9]* ? \(descend\|race\)'
equal "and says whose" "$(trailer comm) $(trailer stack-size)" "racer $STACK_SIZE"
# On s390x, the 160 bytes at a stack pointer are written only as far as a callee needs them.
unwritten=0
[ "$MACHINE" != s390x ] || unwritten=160
check "and what was left" [ "$(trailer headroom)" -le $((STACK_SIZE / 8 + unwritten)) ]
for _ in $(seq 20); do
	as filler deep 0 2>/dev/null
done
equal "16 that exited are listed" "$(awk '$3 ~ /^-/' "$HOG/watermarks" | wc -l)" 16

count=${STACKHOG_TASKS:-300}
must scenario sleepers "$count"
equal "$count more tasks are all listed" "$(grep -c ' [0-9][0-9]* sleeper$' "$HOG/watermarks")" "$count"
check "and in the histogram" [ "$(total 2)" -gt "$count" ]
{
	scenario stop
	: >"$TMP/stopped"
} &
bad=
until [ -e "$TMP/stopped" ]; do
	awk -v size="$STACK_SIZE" '!/^#/ && ($1 <= 0 || $1 >= size) { exit 1 }' "$HOG/watermarks" || bad=1
done
wait
equal "tasks that exit during a read give no false figure" "$bad" ""

finish
