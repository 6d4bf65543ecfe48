# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's init: set the machine up, run /script, and give the verdict.

/bin/busybox mkdir -p /proc /sys /tmp /mnt /etc /lib/modules
/bin/busybox mount -t proc proc /proc
/bin/busybox --install -s /bin
export PATH=/sbin:/bin
[ -e /sbin/modprobe ] || ln -s /bin/busybox /sbin/modprobe
ln -s /modules "/lib/modules/$(uname -r)"
printf '%s\n' root:x:0:0::/:/bin/sh nobody:x:65534:65534::/:/bin/sh >/etc/passwd
chmod 1777 /tmp

mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
# Each of these may be missing, which is for the script to find out.
{
	mount -t debugfs debugfs /sys/kernel/debug
	mount -t tracefs tracefs /sys/kernel/tracing
	mount -t securityfs securityfs /sys/kernel/security
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
} 2>/dev/null

# MicroBlaze overrides loglevel=.
dmesg -n 2
printf '\nguest: begin\n'
sh /script </dev/null
status=$?
echo "guest: end"
dmesg
echo "guest: exit status $status"
poweroff -f
