# SPDX-License-Identifier: GPL-2.0
"""`test` and `soak`: run the kselftests in guests, and count the results."""

import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Callable, Iterator, Sequence

from . import host, userland
from .build import Builder, kernel_of
from .guest import Guest, Outcome, SCRIPTS
from .kernel import Kernel
from .targets import Target

SELFTESTS = host.REPO / "selftests"
# The distribution's own, for the workloads and the tunnels.
MODULES = ["crc32c_generic", "ext4", "loop", "overlay", "veth", "ip_gre"]
# These are slow to emulate, and nothing to stackhog. Long runs leave them on.
HASTE = "cryptomgr.notests init_on_alloc=0 kpti=0 rcupdate.rcu_expedited=1"


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (f"{self.passed} passed, {self.failed} failed, "
                f"{self.skipped} skipped")

    def add(self, other: "Tally") -> None:
        self.passed += other.passed
        self.failed += other.failed
        self.skipped += other.skipped

    def check(self, good: object, what: str) -> None:
        if good:
            self.passed += 1
        else:
            self.failed += 1
            self.notes.append(f"not ok: {what}")

    def read(self, outcome: Outcome) -> None:
        """Count the cases, which run_tests.sh prints behind `# `."""
        failed_before = self.failed
        failing = False
        for line in outcome.output.splitlines():
            if not line.startswith("# # "):
                failing = line.startswith("# not ok")
            if re.match(r"# ok \d+ .*# SKIP", line):
                self.skipped += 1
                self.notes.append(re.sub(r"# ok \d+", "skip:", line))
            elif re.match(r"# ok \d+", line):
                self.passed += 1
            elif re.match(r"# not ok \d+", line):
                self.check(False, line.split(" ", 4)[4])
            elif failing or line.startswith("not ok"):
                self.notes.append(line)
        if outcome.trouble or (outcome.status
                               and self.failed == failed_before):
            self.check(False, outcome.trouble or "a script failed")
        if self.failed > failed_before:
            self.notes.append(f"the console log is {outcome.log}")


Job = tuple[str, Callable[[], Tally]]


def log_of(target: Target, name: str) -> Path:
    return host.CACHE / "logs" / f"{target.name}-{name}.log"


def build_folder(kernel: Kernel, variables: Sequence[str] = ()) -> Path:
    return host.CACHE / "build" / re.sub(
        r"[^\w.-]", "_", "-".join([kernel.name, *variables]))


def prepare(target: Target, variables: Sequence[str] = ()) -> Guest:
    """A guest with the command, and the module and selftests in /stackhog."""
    kernel = kernel_of(target)
    folder = build_folder(kernel, variables)
    guest = Guest(kernel)
    with host.locked(folder):
        host.say(f"{target.name}: building the modules")
        builder = Builder(kernel, folder, variables, strict=True)
        guest.files.add_files("stackhog", [builder.stackhog()])
        tests = builder.test_modules()
        guest.files.add_files("stackhog/selftests/modules",
                              [*tests.glob("*.ko"), *tests.glob("*.su")])
    guest.files.add_files("stackhog/selftests", [
        *SELFTESTS.glob("*.sh"), *SELFTESTS.glob("*.awk"),
        SELFTESTS / "Makefile"])
    guest.files.add_files("stackhog/selftests", SCRIPTS.glob("*.sh"))
    userland.add(guest.files, target.machine)
    if kernel.modules:
        guest.files.add_modules([kernel.modules], MODULES)
    return guest


def selftests(names: Sequence[str], **settings: object) -> str:
    words = [f"STACKHOG_{key.upper()}={value}"
             for key, value in settings.items()]
    return (f"cd /stackhog/selftests && exec env "
            f"{shlex.join([*words, './run_tests.sh', *names])}\n")


def _other_boots(target: Target, guest: Guest, tally: Tally) -> None:
    """What can't share a boot with anything else."""
    crash = guest.run("exec /stackhog/selftests/crash.sh\n",
                      log_of(target, "crash"), timeout=120,
                      arguments=f"{HASTE} panic_print=0")
    tally.check(re.search(
        r"stackhog: deepest stack before the crash.*\n(.*\n){2,6}"
        r".* \d+\) +\d+ +\d+ +overflow_step\+", crash.console),
        f"a crash prints the deepest record: see {crash.log}")
    tally.read(guest.run(selftests(["no_debugfs.sh"]),
                         log_of(target, "no-debugfs"), timeout=120,
                         arguments=f"{HASTE} debugfs=off"))


def run_target(target: Target, hook: str, names: Sequence[str],
               long: bool) -> Tally:
    tally = Tally()
    guest = prepare(target)
    guest.crowded = long
    host.say(f"{target.name}: running the selftests with hook={hook}")
    tally.read(guest.run(
        selftests(names, hook=hook, disposable=1, long=int(long)),
        log_of(target, hook), arguments="" if long else HASTE))
    if not names and hook == "callback":
        _other_boots(target, guest, tally)
    return tally


def run_all(jobs: Sequence[Job]) -> Iterator[Tally]:
    """Run jobs side by side, and print their results in order."""
    def guarded(job: Callable[[], Tally]) -> Tally:
        try:
            return job()
        except host.Error as error:
            return Tally(failed=1, notes=str(error).splitlines())

    with ThreadPoolExecutor(host.JOBS + 1) as pool:
        results = pool.map(guarded, [job for _, job in jobs])
        for (name, _), tally in zip(jobs, results):
            print("\n".join([f"{name}: {tally}",
                             *(f"    {note}" for note in tally.notes)]),
                  flush=True)
            yield tally


def conclude(tallies: Iterator[Tally]) -> int:
    total = Tally()
    for tally in tallies:
        total.add(tally)
    print(total)
    return 1 if total.failed or not total.passed else 0


def soak(target: Target, hook: str, seconds: int, loads: int) -> Tally:
    tally = Tally()
    guest = prepare(target)
    guest.crowded = True
    host.say(f"{target.name}: {seconds} s of churn and {loads} loads "
             f"with hook={hook}")
    tally.read(guest.run(
        selftests(["churn.sh", "loading.sh"], hook=hook, disposable=1,
                  long=1, seconds=seconds, loads=loads),
        log_of(target, f"soak-{hook}")))
    return tally


def wrong_shift(target: Target, rule: str) -> Tally:
    """The size test must fail when arm64's shift follows a fixed rule."""
    guest = prepare(target, [f"KCFLAGS=-DSTACKHOG_SHIFT_{rule.upper()}"])
    outcome = guest.run(selftests(["sizes.sh"]), log_of(target, rule))
    tally = Tally()
    tally.check(not outcome.trouble and re.search(
        r"^# not ok .*sizes equal the compiler's", outcome.output, re.M),
        f"the size test missed the wrong rule: see {outcome.log}")
    return tally


def searching(target: Target, variable: str, names: Sequence[str]) -> Tally:
    """Test a build that `variable` leaves to the generic walker."""
    guest = prepare(target, [variable])
    tally = Tally()
    tally.read(guest.run(selftests(names, searches=1),
                         log_of(target, "searching")))
    return tally


def call_depth_tracking(target: Target) -> Tally:
    """This mitigation rewrites every call, and is only for Intel CPUs."""
    guest = prepare(replace(target, machine=replace(
        target.machine,
        options=f"{target.machine.options} -cpu Skylake-Server")))
    outcome = guest.run(
        "cat /sys/devices/system/cpu/vulnerabilities/retbleed\n"
        + selftests(["sizes.sh", "hard_cases.sh", "brink.sh", "direct.sh"],
                    hook="direct", disposable=1),
        log_of(target, "call-depth"),
        arguments=f"{HASTE} spectre_v2=retpoline retbleed=stuff")
    tally = Tally()
    tally.check("Mitigation: Stuffing" in outcome.output, "it is in force")
    tally.read(outcome)
    return tally
