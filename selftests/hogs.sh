#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hogs: the deepest record of each of the 16 deepest names.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=target
base=$((STACK_SIZE * 3 / 8))

names() {
	snap hogs
	trailer comm | tr '\n' ' '
}

# Run the deepest first. With one threshold for all names, it would hide all the others.
for i in $(seq 20 -1 1); do
	must as "hog$i" deep $((base + 64 * i))
	[ "$i" != 5 ] || shallowest=$(target_depth)
done
equal "the 16 deepest of 20, deepest first" "$(names)" "$(seq 20 -1 5 | sed 's/^/hog/' |
	tr '\n' ' ')"
check "they add up" adds_up
equal "with a blank line between" "$(grep -c '^$' "$TABLE")" 15
equal "each has its own depth" "$(awk '/^  0\)/ { depth = $2 } END { print depth }' "$TABLE")" \
	"$shallowest"

captures=$(stat_of captures)
must as hog1 deep $((base + 64))
# Stay well short of this name's record. The depth that is reached varies a little, because
# a system call starts at a random offset.
must as hog12 deep $((base + 64 * 9))
equal "settled, nothing more is captured" "$(stat_of captures)" "$captures"

must as hog6 deep $((base + 64 * 22))
must as hog1 deep $((base + 64 * 21))
equal "a name has one record, and a newcomer displaces the shallowest" \
	"$(names | awk '{ print $1, $2, $3, $NF, NF }')" "hog6 hog1 hog20 hog7 16"
equal "stack_trace is the first" "$(get stack_trace)" "$(sed '/^$/,$d' "$TABLE")"

reset
(
	printf first >/proc/self/comm
	scenario deep $((base + 1024))
	printf second >/proc/self/comm
	scenario deep $base
)
equal "a renamed task starts again" "$(names)" "first second "

reset
must as "$(printf 'a\n  0) 1 \033[2\134')" plain
snap
equal "a name stays text" "$(trailer comm)" 'a\x0a  0) 1 \x1b[2\x5c'
check "and forges no row" adds_up

# shown BYTES: give a task this name, written as a printf format, and print how a table shows it.
shown() {
	reset
	# shellcheck disable=SC2059 # the name is the format
	must as "$(printf "$1")" plain
	snap
	trailer comm
}
equal "overlong UTF-8 is escaped" "$(shown '\340\200\257\360\200\200\257')" \
	'\xe0\x80\xaf\xf0\x80\x80\xaf'
equal "so are surrogates, and what is past U+10FFFF" "$(shown '\355\240\200\364\220\200\200')" \
	'\xed\xa0\x80\xf4\x90\x80\x80'
equal "and direction overrides and isolates" "$(shown 'a\342\200\256b\342\201\246')" \
	'a\xe2\x80\xaeb\xe2\x81\xa6'
equal "but other characters stay" "$(shown '\303\251\342\202\254\360\237\220\267')" \
	"$(printf '\303\251\342\202\254\360\237\220\267')"

lost=
for round in $(seq 12); do
	reset
	must scenario race $((base + 16 * round))
	[ "$(get stack_max_size)" = "$(target_depth "$(fact count)")" ] || lost="$lost $round"
done
equal "racing CPUs never lose the deeper record" "$lost" ""

finish
