#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# `make proof`: print many tables of real stacks, for comparing with the compiler.
set -e
# shellcheck source=../../workloads.sh
. /stackhog/selftests/workloads.sh

HOG=/sys/kernel/debug/stackhog

collect() {
	echo 0 >$HOG/stack_max_size
	"$@" >/dev/null 2>&1
	cat $HOG/hogs $HOG/irq_stack_trace
}

processes() {
	ps
	find /proc/self/ /sys/kernel/mm -size +0 | sort | gzip | wc
}

insmod /stackhog/stackhog.ko warn_percent=0
collect mount_layers /mnt
if make_tunnels 3 >/dev/null 2>&1; then
	traffic="ping_through 3"
fi
# Each filter has other stacks be the deepest. A kernel with no network refuses one.
for filter in '' 'ext4_*' 'ovl_*' 'blk_*' 'ip_*' '*_lock' 'kmem_cache_*' 'vfs_*' 'schedule*' \
	'tty_*' 'proc_*' '*page*'; do
	echo "$filter" >$HOG/stack_trace_filter || continue
	collect churn_files /mnt
	# shellcheck disable=SC2086 # a command and its argument
	[ -z "$traffic" ] || collect $traffic
	collect processes
done
