# SPDX-License-Identifier: GPL-2.0
"""For `proof`: see whether an estimate comes true on a real file system."""

import re

from vm import host
from vm.targets import Stock, Target

from ..running import suite

MOST_BYTES_UNDER = 64
MOST_SHARE_OVER = 0.15


def can_prove(target: Target) -> bool:
    """It takes zram, the command, and an ftrace that can skip a function."""
    return (isinstance(target.kernel, Stock) and target.direct
            and target.machine.kbuild in ("x86", "arm64"))


def prove(target: Target, tally: suite.Tally) -> None:
    guest = suite.with_swap(suite.prepare(target))
    host.say(f"{target.name}: provoking an estimate")
    # A random offset would move each run by up to a kilobyte.
    output = guest.run(
        "exec /stackhog/selftests/estimate.sh\n",
        suite.log_of(target, "estimate"),
        arguments=f"{suite.HASTE} {suite.LITTLE_MEMORY} "
                  "randomize_kstack_offset=off").require_success()
    figures = {name: int(value) for name, value in
               re.findall(r"^figure: (\w+) (\d+)$", output, re.M)}
    seen, estimated, provoked, forced = (
        figures.get(name, 0)
        for name in ("seen", "estimated", "provoked", "forced"))
    tally.notes.append(f"seen {seen}, estimated {estimated}, provoked "
                       f"{provoked}, with {forced} allocations forced")
    tally.check(forced and provoked > seen, "the two halves met")
    tally.check(provoked - MOST_BYTES_UNDER <= estimated
                <= provoked * (1 + MOST_SHARE_OVER), "the estimate came true")
