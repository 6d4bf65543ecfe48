#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A module built with STACKHOG_ARCH=generic has no walker and no decoder, but still finds the rows.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load $ONLY_TEST

trace plain
equal "row 0 is the traced function, and row 1 its caller" "$(first_rows 2)" "target plain_e"
equal "the chain is found in order, each link once" \
	"$(rows | awk '/^plain_/ { printf "%s ", $1 }')" "$(chain plain) "
equal "the record says approximate" "$(trailer sizes)" approximate
check "the table adds up" adds_up

finish
