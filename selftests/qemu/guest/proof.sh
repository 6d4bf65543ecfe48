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

has_network() {
	[ -e /proc/net/route ]
}

processes() {
	ps
	find /proc/self/ /sys/kernel/mm -size +0 | sort | gzip | wc
}

insmod /stackhog/stackhog.ko warn_percent=0
collect mount_layers /mnt
! has_network || collect make_tunnels 3
# Each filter has other stacks be the deepest.
for filter in '' 'ext4_*' 'ovl_*' 'blk_*' 'ip_*' '*_lock' 'kmem_cache_*' 'vfs_*' 'schedule*' \
	'tty_*' 'proc_*' '*page*'; do
	[ "$filter" != 'ip_*' ] || has_network || continue
	echo "$filter" >$HOG/stack_trace_filter
	collect churn_files /mnt
	! has_network || collect ping_through 3
	collect processes
done
