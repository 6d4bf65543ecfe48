#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A bad write fails with the right errno and changes nothing. Only root can use the files.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=plain_c through=:mod:stackhog_test stack_max_size=100 warn_percent=95 stale=inline
must scenario plain
SETTINGS="stack_max_size irq_stack_max_size enabled stack_trace_filter through stale warn_percent hook"

state() {
	# shellcheck disable=SC2086 # names of files
	(cd "$HOG" && cat $SETTINGS stack_trace)
}

# refused FILE FORMAT: write a printf format to FILE. Print nothing if that fails with
# EINVAL, and otherwise print what happened.
refused() {
	# shellcheck disable=SC2059 # the value is the format
	printf -- "$2" >"$TMP/value"
	said=$(dd if="$TMP/value" of="$1" bs=128k 2>&1)
	case $said in
	*"Invalid argument"*) ;;
	*) echo "${1##*/} '$2': $said" ;;
	esac
}

before=$(state)
mark_log
equal "a bad value is refused" "$(refused "$HOG/warn_percent" 101)" ""
check "with a line that says why" logged '^stackhog: warn_percent: "101" is not a number from 0 to 100$'

for name in $SETTINGS; do
	equal "$name refuses what is negative, overflowing, binary, unknown or huge" "$(
		for value in -1 99999999999999999999999 '\001\377' '1\000junk' no_such_thing '%40000s'; do
			refused "$HOG/$name" "$value"
		done
		refused "$PARAMETERS/$name" -1
		case $name in
		stack_trace_filter | through) ;;
		*) refused "$HOG/$name" '\n' ;;
		esac
	)" ""
	must scenario "$HOG/$name"
	equal "$name gives EFAULT for a bad buffer" "$(fact count)" 14
done
equal "the lists refuse what they can't mean" "$(
	for value in 'plain_a no_such_*' :mod: a:traceoff '!' '!!plain_a' '!:syscalls' 12; do
		refused "$HOG/stack_trace_filter" "$value"
	done
	refused "$HOG/through" 'plain_*'
	refused "$HOG/through" '!plain_a'
	refused "$HOG/through" 'plain_a plain_b'
)" ""
equal "nothing has changed" "$(state)" "$before"
trace plain
equal "and the old filter is in force" "$(first_rows 1)" plain_c

for value in 42 ' 42 \n' '42\r\n'; do
	# shellcheck disable=SC2059 # the value is the format
	printf "$value" >"$HOG/warn_percent"
	accepted="$accepted$(get warn_percent) "
	must set_to warn_percent 0
done
equal "white space around a value is fine" "$accepted" "42 42 42 "
{ printf :mod:other && echo; } >"$HOG/through"
equal "so is a newline in a write of its own" "$(get through)" :mod:other

equal "files and parameters are root's alone" \
	"$(stat -c '%a %u' "$HOG"/* "$PARAMETERS"/* | sort -u | tr '\n' ' ')" "400 0 600 0 "
check "a table takes no writes" not set_to stack_trace 0

finish
