# SPDX-License-Identifier: GPL-2.0
"""`variants`: the builds and boots that the ordinary run does not cover."""

import re
from dataclasses import replace
from functools import partial
from typing import Sequence

from vm.sources import Edit
from vm.targets import Target

from . import suite
from .skips import Run
from .suite import Job, Tally

# On arm64 a function's prologue says how much of its frame lies above its
# frame record. Each of these edits puts a fixed rule in place of that.
SHIFT = "return layout->link - FRAME_RECORD_BYTES;"
WRONG_SHIFTS = [
    Edit(name, "arch/arm64/stackhog_arch.h", SHIFT, rule) for name, rule in (
        ("shift-always", "return layout->size - FRAME_RECORD_BYTES;"),
        ("shift-never", "return 0;"))]


def _wrong_shift(target: Target, edit: Edit) -> Tally:
    """The size test must fail on a module that has been broken on purpose."""
    guest = suite.prepare(target, edit=edit)
    outcome = guest.run(suite.selftests(Run(target), ["sizes.sh"]),
                        suite.log_of(target, edit.name))
    tally = Tally()
    tally.check(not outcome.trouble and re.search(
        r"^# not ok .*sizes equal the compiler's", outcome.output, re.M),
        f"the size test missed the wrong rule: see {outcome.log}")
    return tally


def _searching(target: Target, variable: str, names: Sequence[str]) -> Tally:
    """Test a build that `variable` leaves to the generic walker."""
    run = Run(target, searches=True)
    guest = suite.prepare(target, [variable])
    tally = Tally()
    tally.read(run, guest.run(suite.selftests(run, names),
                              suite.log_of(target, "searching")))
    return tally


def _call_depth_tracking(target: Target) -> Tally:
    """Test hook=direct under the mitigation that rewrites every call.

    The kernel applies it only on Intel CPUs, so QEMU has to emulate one.
    """
    run = Run(target, hook="direct")
    guest = suite.prepare(replace(target, machine=replace(
        target.machine,
        options=f"{target.machine.options} -cpu Skylake-Server")))
    outcome = guest.run(
        "cat /sys/devices/system/cpu/vulnerabilities/retbleed\n"
        + suite.selftests(run, ["sizes.sh", "hard_cases.sh", "brink.sh",
                                "direct.sh"]),
        suite.log_of(target, "call-depth"),
        arguments=f"{suite.HASTE} spectre_v2=retpoline retbleed=stuff")
    tally = Tally()
    tally.check("Mitigation: Stuffing" in outcome.output, "it is in force")
    tally.read(run, outcome)
    return tally


def jobs(target: Target) -> list[Job]:
    name = target.name
    if target.machine.kbuild == "riscv":
        return [(f"{name} (no frame pointers)",
                 partial(_searching, target, "CONFIG_FRAME_POINTER=",
                         ["basics.sh", "sizes.sh", "hard_cases.sh"]))]
    if target.machine.kbuild == "arm64":
        return [(f"{name} ({edit.name}, must be caught)",
                 partial(_wrong_shift, target, edit)) for edit in WRONG_SHIFTS]
    # x86 can stand in for the architectures that have no folder because, like
    # them, it does not adjust the addresses of ftrace's call sites.
    found: list[Job] = [
        (f"{name} (no folder under arch/)",
         partial(_searching, target, "STACKHOG_ARCH=generic",
                 ["basics.sh", "generic.sh"]))]
    if target.machine.kbuild == "x86" and target.direct:
        found.append((f"{name} (call-depth tracking)",
                      partial(_call_depth_tracking, target)))
    return found
