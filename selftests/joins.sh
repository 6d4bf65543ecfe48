#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# joins: the halves are measured apart, and their sum comes true when they are made to meet.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# snap_half CLASS upper|lower: read that half of the page allocator.
snap_half() {
	snap_where joins "join: __alloc.*\n# class: $1\n# half: $2"
}

depth() {
	rows | awk 'NR == 1 { print $3 }'
}

# comes_true ESTIMATE DEPTH: it is at most 64 bytes under, and at most 15% over.
comes_true() {
	[ "$1" -ge $(($2 - 64)) ] && [ "$1" -le $(($2 * 115 / 100)) ]
}

SITE=$((STACK_SIZE * 3 / 8))
load stack_trace_filter=target warn_percent=0
equal "it is off by default" "$(get joins) $(cat $PARAMETERS/joins)" "0 0"
must set_to joins 1
! grep -q '^joins untraceable' "$HOG/patterns" || skip_all "a join's arguments cannot be read here"
equal "the page allocator and the page fault are found" \
	"$(grep -c '^joins hooked \(__alloc_.*\|handle_mm_fault\)$' "$HOG/patterns")" 2
equal "the charge is found if the kernel has one" \
	"$(grep -c '^joins hooked try_charge' "$HOG/patterns")" \
	"$(grep -c -m 1 ' try_charge\(_memcg\)\?$' /proc/kallsyms)"

must scenario allocate $SITE
must scenario nofs_scope $((SITE + 512))
must scenario noio $((SITE + 1024))
must scenario atomic $((SITE + 2048))
for class in fs:0 nofs:512 noio:1024; do
	snap_half ${class%:*} upper
	over=$(($(depth) - SITE - ${class#*:}))
	check "the ${class%:*} site is the upper half of its class" \
		eval "has ' allocation_site+' && [ $over -ge 0 ] && [ $over -lt 512 ]"
done
check "every half adds up" adds_up "$HOG/joins"
check "a page fault has an upper half" grep -qx '# join: handle_mm_fault' "$HOG/joins"

must set_to through run_nofs_scope:mod:stackhog_test
must scenario allocate $SITE
must scenario nofs_scope $SITE
equal "through narrows the upper halves" \
	"$(grep -B 1 -x '# half: upper' "$HOG/joins" | sed -n 's/^# class: //p' | sort -u)" nofs
check "and not the lower ones" grep -qx '# join: handle_mm_fault' "$HOG/joins"
: >"$HOG/through"

if ! disposable; then
	skip "an estimate comes true" "it uses up the memory: set STACKHOG_DISPOSABLE=1"
	finish
fi

must scenario allocate $SITE
must scenario reclaim 0
snap_half fs lower
check "reclaim from a shallow task is the lower half" has ' shrinker_frame+'
lower=$(trailer join-bytes)
snap_half fs upper
estimate=$(($(depth) - $(trailer join-bytes) + lower))
check "the two have not met" [ "$(get stack_max_size)" -lt $((estimate - STACK_SIZE / 8)) ]

reset
equal "a reset forgets the halves" "$(grep -c shrinker_frame "$HOG/joins")" 0
must scenario reclaim $SITE
provoked=$(get stack_max_size)
echo "# estimated $estimate, provoked $provoked"
check "their sum comes true" comes_true "$estimate" "$provoked"

finish
