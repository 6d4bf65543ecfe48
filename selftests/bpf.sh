#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The name of a BPF program outlives the program.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

JIT=/proc/sys/net/core/bpf_jit
[ -x "$HERE/programs/run_bpf" ] || skip_all "its program is not built for this machine"
[ -e ${JIT}_kallsyms ] || skip_all "this kernel compiles no BPF programs"
walks || skip_all "a search does not find frames of BPF's"
for setting in enable kallsyms; do
	undo "echo $(cat ${JIT}_$setting) >${JIT}_$setting"
	echo 1 >${JIT}_$setting
done

load stack_trace_filter=bpf_skb_load_bytes
must "$HERE/programs/run_bpf"
# The program's symbol goes at once, and its memory after a grace period.
sleep 1
snap
check "a freed program is still named" has '^ *1) .* bpf_prog_[0-9a-f]*_short_lived+0x'
check "and its table adds up" adds_up

finish
