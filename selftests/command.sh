#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The stackhog command, against the real module.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

needs_long
needs_command
load stack_trace_filter=plain_c enabled=0

# gate OPTION...: print the exit status of a run that fills five eighths of a stack.
gate() {
	"$COMMAND" run --filter target "$@" -- sh -c "echo deep $((STACK_SIZE * 5 / 8)) >$TEST/run" \
		>"$TABLE" 2>&1
	echo $?
}

equal "within the budget it exits 0" "$(gate --budget 75% -o "$TMP/saved.json")" 0
check "and reports the hog" has descend_stride
check "and saves the module's figure" grep -q "\"depth\": *$(target_depth)," "$TMP/saved.json"
equal "over the budget it exits 1" "$(gate --budget 50%)" 1
equal "--through leaves other stacks out" "$(gate --budget 50% --through plain_a)" 0
equal "the settings are restored" "$(get enabled) $(get stack_trace_filter) [$(get through)]" \
	"0 plain_c []"

for name in old new; do
	"$COMMAND" run --filter target -o "$TMP/$name.json" -- sh -c "echo plain >$TEST/run" >"$TABLE" 2>&1
done
check "two runs of one workload pass diff" "$COMMAND" diff --tolerance 0 "$TMP/old.json" "$TMP/new.json"
"$COMMAND" diff --tolerance 1000 "$TMP/old.json" "$TMP/saved.json" >"$TABLE" 2>&1
equal "and a deeper one fails it" $? 1

"$COMMAND" run --filter target --budget 1 -- false >"$TABLE" 2>&1
equal "a failing command exits 3" $? 3

"$COMMAND" run --filter target --budget 2000 -- sh -c "echo hardirq >$TEST/run" >"$TABLE" 2>&1
equal "the budget holds for interrupts too" $? 1

"$COMMAND" run --filter target -- sh -c "trap 'echo got >$TMP/signal; exit 1' TERM
	echo >$TMP/started; while :; do sleep 0.1; done" >"$TABLE" 2>&1 &
poll 60 [ -e "$TMP/started" ]
kill $!
wait $!
equal "a signal reaches the command, and the settings are restored" \
	"$(cat "$TMP/signal") $(get enabled) $(get stack_trace_filter)" "got 0 plain_c"

must set_to enabled 1
must set_to stale column
trace plain
"$COMMAND" report --format folded >"$TABLE"
check "report reads the live records" has ';plain_a .stackhog_test.;plain_b '

su -s /bin/sh -c "$COMMAND run -- true" nobody >"$TABLE" 2>&1
equal "without root it exits 2" $? 2
check "and says what to do" has 'root\|sudo'

finish
