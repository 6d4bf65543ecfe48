# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Workloads that make deep stacks in the kernel's own code. They need nothing but busybox.

# mount_layers DIR: overlayfs at DIR/merged, on ext4, on a loop device.
mount_layers() {
	for module in crc32c_generic loop ext4 overlay; do
		modprobe -q $module 2>/dev/null || : built in
	done
	mkdir -p "$1/disk" "$1/merged" &&
		dd if=/dev/zero of="$1/image" bs=1024 count=0 seek=16384 2>/dev/null &&
		mke2fs -F "$1/image" >/dev/null 2>&1 &&
		loop=$(losetup -f) && losetup "$loop" "$1/image" &&
		mount -t ext4 "$loop" "$1/disk" &&
		mkdir "$1/disk/lower" "$1/disk/upper" "$1/disk/work" &&
		cp /bin/sh "$1/disk/lower/big" &&
		mount -t overlay overlay "$1/merged" \
			-o "lowerdir=$1/disk/lower,upperdir=$1/disk/upper,workdir=$1/disk/work"
}

# churn_files DIR: copy up, write, rename, read back from the disk, delete.
churn_files() {
	sync
	echo 3 >/proc/sys/vm/drop_caches
	echo more >>"$1/merged/big"
	mkdir -p "$1/merged/tree/a/b"
	for file in 1 2 3 4 5 6 7 8; do
		dd if="$1/merged/big" of="$1/merged/tree/a/b/$file" bs=16k count=4 conv=fsync 2>/dev/null
	done
	mv "$1/merged/tree/a" "$1/merged/tree/z"
	sync
	echo 3 >/proc/sys/vm/drop_caches
	cat "$1"/merged/tree/z/b/* >/dev/null
	rm -r "$1/merged/tree"
}

# Swap to compressed memory, and prefer that to dropping the page cache.
add_swap() {
	modprobe -q lz4 2>/dev/null || : built in
	modprobe -q lzo-rle 2>/dev/null || : built in
	modprobe -q zram 2>/dev/null || : built in
	echo 1G >/sys/block/zram0/disksize && mkswap /dev/zram0 >/dev/null && swapon /dev/zram0 &&
		echo 200 >/proc/sys/vm/swappiness
}

# overfill DIR: write more to a tmpfs there than is free, so that the writer has to reclaim.
overfill() {
	mkdir -p "$1" && mount -t tmpfs -o size=2G none "$1" || return
	set -- "$1" "$(awk '/^MemFree/ { print int($2 / 1024) + 40 }' /proc/meminfo)"
	dd if=/dev/zero of="$1/file" bs=1M count="$2" 2>/dev/null
}

in_namespace() {
	namespace=$1
	shift
	nsenter -t "$namespace" -n "$@"
}

has_own_namespace() {
	[ "$(readlink "/proc/$1/ns/net")" != "$(readlink /proc/self/ns/net)" ]
}

# make_tunnels N: two new network namespaces, joined by a veth pair and N GRE
# tunnels inside one another. LEFT and RIGHT are the processes that hold them.
make_tunnels() {
	modprobe -q veth 2>/dev/null || : built in
	modprobe -q ip_gre 2>/dev/null || : built in
	unshare -n true || return
	unshare -n sleep 3600 &
	LEFT=$!
	unshare -n sleep 3600 &
	RIGHT=$!
	until has_own_namespace $LEFT && has_own_namespace $RIGHT; do
		sleep 0.1
	done
	in_namespace $LEFT ip link add type veth &&
		in_namespace $LEFT ip link set veth1 netns $RIGHT &&
		configure_side $LEFT veth0 1 2 "$1" &&
		configure_side $RIGHT veth1 2 1 "$1"
}

# configure_side NAMESPACE DEVICE NEAR FAR N
configure_side() {
	# shellcheck disable=SC2016 # for the inner shell
	in_namespace "$1" sh -ec '
		ip addr add "192.0.2.$2/30" dev "$1"
		ip link set "$1" up
		for level in $(seq "$4"); do
			below=$((4 * level - 4))
			ip tunnel add "nest$level" mode gre \
				local "192.0.2.$((below + $2))" remote "192.0.2.$((below + $3))"
			ip addr add "192.0.2.$((below + 4 + $2))/30" dev "nest$level"
			ip link set "nest$level" up
		done' sh "$2" "$3" "$4" "$5"
}

# ping_through N: ping through the Nth tunnel, and so through all the tunnels that carry it.
ping_through() {
	in_namespace "$LEFT" ping -q -c 2 -A -W 20 "192.0.2.$((4 * $1 + 2))" >/dev/null
}

drop_tunnels() {
	kill "$LEFT" "$RIGHT"
	wait "$LEFT" "$RIGHT" 2>/dev/null
}
