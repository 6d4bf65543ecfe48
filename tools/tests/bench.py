# SPDX-License-Identifier: GPL-2.0
"""Measure the time and the memory that each format takes on 250,000 rows."""
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

from helpers import STACKHOG

ROWS = 250_000
MOST_SECONDS = 3
MOST_MEGABYTES = 200


def rows(functions: int) -> Iterator[str]:
    """A table in which this many functions come in turn."""
    chance = random.Random(1)
    sizes = [16 * chance.randint(1, 20) for _ in range(functions)]
    depth = sum(sizes[row % functions] for row in range(ROWS))
    yield f"        Depth    Size   Location    ({ROWS} entries)\n"
    for row in range(ROWS):
        n = row % functions
        yield (f"{row:3}) {depth:8}   {sizes[n]:5}   "
               f"function_number_{n}+0x7e/0x140 [module_{n % 40}]\n")
        depth -= sizes[n]


def oops(functions: int) -> Iterator[str]:
    """An overflow on powerpc, whose call trace gives every frame a size."""
    yield "do_IRQ: stack overflow: 1856\nCall Trace:\n"
    for row in range(ROWS - 1):
        n = row % functions
        yield (f"[{0xc000000012340000 + 32 * row:x}] [c000000000010000] "
               f"function_number_{n}+0x7e/0x140 [module_{n % 40}]\n")


def formats() -> list[str]:
    """The command names them all when it is given a wrong one."""
    refusal = subprocess.run([str(STACKHOG), "report", "--format", "?"],
                             capture_output=True, text=True).stderr
    return re.split(", | or ", refusal.split("takes ")[1].split(", not")[0])


def measure(table: Path, *options: str) -> bool:
    start = time.monotonic()
    child = subprocess.Popen([str(STACKHOG), "report", *options, str(table)],
                             stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.monotonic() - start
    assert child.stderr
    message = child.stderr.read().decode().strip()
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss * 1024 / 1e6
    print(f"{table.name:10} {' '.join(options):22} {seconds:6.2f} "
          f"{elapsed:8.2f} {megabytes:6.0f}  {message}".rstrip())
    fast = seconds < MOST_SECONDS or table.name == "oops"
    # Folded output grows as the square of the rows, so it has a limit.
    return (fast and megabytes < MOST_MEGABYTES
            and (not status or "folded output would pass" in message))


def main() -> int:
    good = True
    print(f"{'rows':10} {'options':22} {'CPU s':>6} {'real s':>8} {'MB':>6}")
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in (("distinct", rows(ROWS)), ("recursive", rows(17)),
                            ("oops", oops(ROWS))):
            table = Path(folder, name)
            with table.open("w") as out:
                out.writelines(lines)
            for form in formats():
                good &= measure(table, "--format", form)
            good &= measure(table, "--all")
    print(f"{'Within' if good else 'NOT within'} {MOST_MEGABYTES} MB, and "
          f"{MOST_SECONDS} s of CPU time for a table")
    return int(not good)


if __name__ == "__main__":
    sys.exit(main())
