# SPDX-License-Identifier: GPL-2.0
"""A skip is a failure unless the table expects it of that run."""

import unittest
from pathlib import Path

from vm.guests.guest import BEGIN, END, VERDICT, Outcome
from vm.targets import TARGETS

from harness.running import skips, suite
from harness.running.skips import Run

NMI = "# ok 2 calls in NMI are counted # SKIP only x86 can raise one here"


def counts(run: Run, script: str, *lines: str,
           verdict: str = "") -> tuple[int, int, int]:
    """Tally a script's output: passed, failed and skipped."""
    console = [BEGIN, f"# selftests: stackhog: {script}", *lines,
               f"ok 1 selftests: stackhog: {script}{verdict}", END,
               f"{VERDICT}0"]
    tally = suite.Tally()
    tally.read(run, Outcome(Path("log"), "\n".join(console), hung=False))
    return tally.passed, tally.failed, tally.skipped


def whole(run: Run, script: str, reason: str) -> tuple[int, int, int]:
    return counts(run, script, f"# ok 1 {script} # SKIP {reason}", "# 1..1",
                  verdict=" # SKIP")


class Skips(unittest.TestCase):
    x86, arm64 = Run(TARGETS["x86_64"]), Run(TARGETS["arm64"])

    def test_a_skip_is_expected_of_some_targets_only(self) -> None:
        lines = "# ok 1 first", NMI, "# 1..2"
        self.assertEqual(counts(self.arm64, "irq_stacks.sh", *lines),
                         (1, 0, 1))
        self.assertEqual(counts(self.x86, "irq_stacks.sh", *lines), (1, 1, 0))

    def test_it_is_expected_of_one_script_only(self) -> None:
        self.assertEqual(counts(self.arm64, "hogs.sh", NMI, "# 1..1"),
                         (0, 1, 0))

    def test_a_long_run_may_not_skip_the_long_scripts(self) -> None:
        self.assertEqual(whole(self.x86, "churn.sh", "it is long"), (0, 0, 1))
        self.assertEqual(whole(Run(TARGETS["x86_64"], long=True), "churn.sh",
                               "it is long"), (0, 1, 0))

    def test_the_reason_must_be_the_expected_one(self) -> None:
        self.assertEqual(whole(self.x86, "churn.sh", "needs root"), (0, 1, 0))

    def test_only_a_target_without_direct_calls_may_lack_them(self) -> None:
        reason = "this kernel or architecture has no hook=direct"
        self.assertEqual(whole(Run(TARGETS["armhf"], "direct"), "hogs.sh",
                               reason), (0, 0, 1))
        self.assertEqual(whole(Run(TARGETS["arm64"], "direct"), "hogs.sh",
                               reason), (0, 1, 0))

    def test_a_script_that_skips_without_a_word_fails(self) -> None:
        self.assertEqual(counts(self.x86, "churn.sh", "# 1..0",
                                verdict=" # SKIP"), (0, 1, 0))

    def test_a_script_that_stops_early_fails(self) -> None:
        self.assertEqual(counts(self.x86, "hogs.sh", "# ok 1 first"),
                         (1, 1, 0))

    def test_every_row_names_a_skip_that_a_script_has(self) -> None:
        for skip in skips.EXPECTED:
            with self.subTest(skip.script, case=skip.case):
                text = "".join(path.read_text() for pattern in (
                    skip.script, "lib.sh")
                    for path in suite.SELFTESTS.glob(pattern)
                    if path.is_file())
                self.assertTrue(skip.case in text and skip.reason in text)
