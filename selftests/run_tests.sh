#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Run the named scripts, or all of the Makefile's, as the kselftest runner would.
# Unlike that runner, exit with a failure if any of them fails.

cd "$(dirname "$0")" || exit 1
if [ $# -eq 0 ]; then
	# shellcheck disable=SC2046 # names of scripts
	set -- $(sed -n 's/^TEST_PROGS [:+]= //p' Makefile)
fi
status_file=$(mktemp) || exit 1
trap 'rm -f "$status_file"' EXIT

echo "TAP version 13"
echo "1..$#"
number=0
failed=0
for script; do
	number=$((number + 1))
	echo "# selftests: stackhog: $script"
	{
		"./$script" 2>&1
		echo $? >"$status_file"
	} | while IFS= read -r line; do
		printf '# %s\n' "$line"
	done
	read -r status <"$status_file"
	case $status in
	0) echo "ok $number selftests: stackhog: $script" ;;
	4) echo "ok $number selftests: stackhog: $script # SKIP" ;;
	*)
		echo "not ok $number selftests: stackhog: $script # exit=$status"
		failed=1
		;;
	esac
done
exit $failed
