#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A record still names a module's functions after that module has been unloaded.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=:mod:stackhog_visitor
undo "rmmod stackhog_visitor"

# after_successor WHAT FILE ROW: load another module, which may get the same addresses, and
# only then read FILE for the first time. ROW is a pattern for row 3.
after_successor() {
	must insmod "$MODULES/stackhog_successor.ko" quiet=1
	snap "$2"
	must rmmod stackhog_successor
	equal "$1: the functions are still named" "$(first_rows 3)" "visitor_end visitor_inner visitor_outer"
	check "$1: and so is the outermost" has "^  3).*$3"
	check "$1: with their module, and not its successor" \
		has ' visitor_inner+0x[0-9a-f]*/0x[0-9a-f]* \[stackhog_visitor\]$'
	check "$1: sizes equal the compiler's" sizes_match visitor_inner visitor_outer
}

must insmod "$MODULES/stackhog_visitor.ko"
must rmmod stackhog_visitor
after_successor "init function" stack_trace "$INIT_ROW"

reset
must insmod "$MODULES/stackhog_visitor.ko" quiet=1
echo >/sys/module/stackhog_visitor/parameters/run
must rmmod stackhog_visitor
after_successor "unloaded module" hogs ' visitor_set+'

reset
insmod "$MODULES/stackhog_visitor.ko" fail=1 2>/dev/null
after_successor "failed init" stack_trace "$INIT_ROW"

finish
