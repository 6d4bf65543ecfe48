#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# `make demo`: the main job, on the distribution's own file systems.
set -e
# shellcheck source=../../workloads.sh
. /stackhog/selftests/workloads.sh

show() {
	printf '\n# %s\n' "$*"
	eval "$*"
}

echo "Linux $(uname -r) on $(uname -m)"
show insmod /stackhog/stackhog.ko
mount_layers /mnt
show "echo 0 >/sys/kernel/debug/stackhog/stack_max_size"
printf '\n# (file-system work on overlayfs, on ext4, on a loop device)\n'
churn_files /mnt
echo 0 >/sys/kernel/debug/stackhog/enabled
show cat /sys/kernel/debug/stackhog/stack_trace
if command -v stackhog >/dev/null; then
	# The console is a terminal, but the host may be writing to a file.
	export NO_COLOR=1
	show stackhog report
	add_swap || exit 0
	printf '\n# (the same work, and then another task that is short of memory)\n'
	WORK='. /stackhog/selftests/workloads.sh; churn_files /mnt; overfill /fill'
	export WORK
	show "stackhog run -- sh -c \"\$WORK\" | sed -n '/^== Estimate/,/^== [^E]/p'"
fi
