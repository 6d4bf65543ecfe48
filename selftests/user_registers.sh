#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The registers of user space are never searched for stale addresses.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

load stack_trace_filter=target stale=inline

trace stale
check "an old return address is shown where it lies in a frame" has '? stale_earlier+'
trace user_registers
check "the call was recorded" has ' run_user_registers+'
check "but not in the registers of user space" not has '? planted_caller+'

finish
