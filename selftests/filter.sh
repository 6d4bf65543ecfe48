#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# stack_trace_filter chooses the functions in which the depth is sampled.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=plain_c

innermost() {
	trace "$1"
	first_rows 1
}

visit() {
	reset
	must insmod "$MODULES/stackhog_$1.ko"
	snap
	must rmmod "stackhog_$1"
}

equal "depth is sampled only in the function named" "$(innermost plain)" plain_c
echo 'canary_[ab] , :mod:stackhog-visitor' >>"$HOG/stack_trace_filter"
equal ">> adds, and the patterns read back" "$(get stack_trace_filter | tr '\n' ' ')" \
	"plain_c canary_[ab] :mod:stackhog_visitor "
equal "a glob takes effect" "$(innermost canary)" canary_b
equal "beside what was there" "$(innermost plain)" plain_c

visit visitor
equal ":mod: takes effect when the module loads" "$(first_rows 3)" "visitor_end visitor_inner visitor_outer"
check "in time for its init function" has "^  3).*$INIT_ROW"
visit successor
check "another module at its addresses is not sampled" has '(0 entries)'

must set_to stack_trace_filter :mod:no_such_module
equal "> replaces, and a module that is not there matches nothing" "$(innermost plain)" ""

must insmod "$MODULES/stackhog_visitor.ko" quiet=1
must set_to stack_trace_filter '[sv]*or_inner'
must rmmod stackhog_visitor
visit successor
equal "a glob covers modules loaded later" "$(first_rows 1)" successor_inner

must set_to stack_trace_filter 'plain_[ab]:mod:stackhog_test'
equal "a glob can be kept to one module" "$(innermost plain)" plain_b

must set_to stack_trace_filter '!plain_[de] plain_*'
equal "!GLOB leaves functions out, wherever it stands" "$(innermost plain)" plain_c
equal "and reads back" "$(get stack_trace_filter | xargs)" '!plain_[de] plain_*'
must set_to stack_trace_filter 'plain_* !plain_[c-e]:mod:stackhog_test !no_such_function'
equal "so does !GLOB:mod:NAME" "$(innermost plain)" plain_b
must set_to stack_trace_filter 'plain_a !plain_a'
equal "leaving out all that is named hooks nothing" "$(innermost plain)" ""

if long; then
	must set_to through plain_a
	must set_to stack_trace_filter '!target !:mod:stackhog_visitor'
	equal "exclusions alone leave every other function in" "$(innermost plain)" plain_e
	must set_to through :mod:stackhog_visitor
	visit visitor
	check "they hold for a module that loads later" not has '^  0).*stackhog_visitor'
	must set_to through :mod:stackhog_successor
	visit successor
	equal "but not for the next one at its addresses" "$(rows | grep -c '^successor_inner ')" 1
	must set_to through ""
else
	skip "exclusions alone" "it is long"
fi

# The functions of the test module that a file of tracefs lists.
listed_in() {
	grep -F '[stackhog_test]' "$TRACING/$1" | awk '/^[a-z_]/ && !/^__ftrace_invalid/ { print $1 }' | sort
}
if [ -r "$TRACING/enabled_functions" ]; then
	must set_to stack_trace_filter :mod:stackhog_test
	listed_in available_filter_functions >"$TMP/sites"
	listed_in enabled_functions >"$TMP/hooked"
	check "ftrace lists the module's sites" grep -qx target "$TMP/sites"
	check ":mod: hooks every one of them" diff "$TMP/sites" "$TMP/hooked"
else
	skip ":mod: hooks every site that ftrace lists" "tracefs is not mounted"
fi

must set_to enabled 0
seq 700 | sed 's/^/:mod:module_number_/' >"$TMP/list"
dd if="$TMP/list" of="$HOG/stack_trace_filter" bs=4096 2>/dev/null
check "a list that comes in blocks loses no word" cmp "$TMP/list" "$HOG/stack_trace_filter"

# block WORD: write exactly 1,024 bytes that end in WORD, as stdio does with a long list.
block() {
	printf '%1024s' "plain_a $1" >"$TMP/block"
	dd if="$TMP/block" of="$HOG/stack_trace_filter" bs=1024
}
check "a whole block takes a good last word" block plain_b
equal "and sets it" "$(get stack_trace_filter | xargs)" "plain_a plain_b"
for word in no_such_function 'bad;word'; do
	check "a whole block that ends in $word is refused" not block "$word"
	equal "$word: and changes nothing" "$(get stack_trace_filter | xargs)" "plain_a plain_b"
done
must scenario "close $HOG/stack_trace_filter"
equal "a last word that more text could have mended fails close()" "$(fact count)" 22

: >"$HOG/stack_trace_filter"
equal "> with nothing written empties it" "$(get stack_trace_filter)" ""

finish
