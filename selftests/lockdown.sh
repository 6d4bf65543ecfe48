#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# stackhog can be used under integrity lockdown, and refuses all use under confidentiality lockdown.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

LOCKDOWN=/sys/kernel/security/lockdown
disposable || skip_all "lockdown lasts until reboot: set STACKHOG_DISPOSABLE=1"
grep -q '\[none\]' $LOCKDOWN 2>/dev/null || skip_all "the kernel has no lockdown, or is locked down"

signed() {
	tail -c 28 "$MODULE" | grep -q 'Module signature appended'
}

load enabled=0
echo integrity >$LOCKDOWN
! signed || load enabled=0
check "integrity: the writable files are shut" not get enabled
echo :mod:stackhog_test >$PARAMETERS/stack_trace_filter
echo 1 >$PARAMETERS/enabled
echo 0 >$PARAMETERS/stack_max_size
must scenario plain
snap
chain_is_right "integrity, by parameters" plain
equal "integrity: the maximum is a parameter" "$(cat $PARAMETERS/stack_max_size)" "$(target_depth)"

echo confidentiality >$LOCKDOWN
for file in "$HOG"/* "$PARAMETERS"/*; do
	! cat "$file" >/dev/null 2>&1 || readable="$readable $file"
done
equal "confidentiality: nothing can be read" "$readable" ""
check "confidentiality: or set" not sh -c "echo 0 >$PARAMETERS/enabled"
must unload
if signed; then
	mark_log
	check "confidentiality: or loaded" not insmod "$MODULE"
	check "confidentiality: with a line that says why" logged "^stackhog: the kernel's lockdown"
else
	skip "confidentiality: or loaded" "an unsigned module is refused before it can say"
fi

finish
