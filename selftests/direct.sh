#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Switching to hook=direct works, and is refused when another direct call or a live patch is
# in the way. To run all the other scripts with this hook, set STACKHOG_HOOK=direct.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

HOOK=callback
load $ONLY_TEST
trace canary
rows | head -n 7 | cut -d ' ' -f 1,2 >"$TMP/by_callback"

mark_log
if ! echo direct | dd of="$HOG/hook" 2>"$TMP/why"; then
	if must_have_direct; then
		fail "hook=direct can be chosen" "$(cat "$TMP/why"; log_since_mark)"
		finish
	fi
	check "where there is none, the error is EOPNOTSUPP" grep -qi 'not supported' "$TMP/why"
	check "with a line that says why" logged '^stackhog: hook: direct needs'
	equal "and the callback stays" "$(get hook)" callback
	skip hook=direct "this kernel or architecture has none"
	finish
fi

is_direct() {
	grep -A 3 "^$1 " "$TRACING/enabled_functions" | grep -q arch_direct_trampoline
}

trace canary
equal "it gives the callback's record" "$(rows | head -n 7 | cut -d ' ' -f 1,2)" "$(cat "$TMP/by_callback")"
if [ -r "$TRACING/enabled_functions" ]; then
	check "by a direct call" is_direct target
else
	skip "by a direct call" "tracefs is not mounted"
fi

must set_to hook callback
for rival in "1 a direct call" "2 a live patch"; do
	must scenario rival "${rival%% *}"
	mark_log
	check "${rival#* } is in the way" not set_to hook direct
	check "${rival#* }: a line says so" logged '^stackhog: hook=direct: .* in the way'
	trace plain
	equal "${rival#* }: the callback stays" "$(get hook) $(first_rows 1)" "callback target"
done
must scenario rival 0

finish
