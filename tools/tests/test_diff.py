# SPDX-License-Identifier: GPL-2.0
"""Comparing two runs."""
import json
from typing import Any
from xml.etree import ElementTree

from helpers import TASK, TUNNELS, Case, table, unwrapped

OLD = table([(40, "gone"), (100, "grows.isra.0+0x8/0x90 [m]"),
             (200, ".shrinks"), (64, "same.part.1+0x44/0x50")])
NEW = table([(24, "fresh"), (400, "grows.constprop.0.cold+0x1/0x9 [m]"),
             (150, "shrinks.llvm.8812"), (64, "same")])


def system_call(work: int, entry: int) -> str:
    return table([(work, "work"), (entry, "do_syscall_64"), (176, "entry")])


class Diff(Case):
    def diff(self, old: str, new: str, *args: str, status: int = 0) -> str:
        return self.stackhog("diff", *args, self.write("old", old), "-",
                             stdin=new, status=status)

    def stacks(self, old: str, new: str) -> Any:
        return json.loads(self.diff(old, new, "--format=json"))["stacks"]

    def test_matches_functions_across_builds(self) -> None:
        (stack,) = self.stacks(OLD, NEW)
        self.assertEqual(stack["growth"], 234)
        self.assertEqual(
            [(c["change"], c["function"], c["growth"])
             for c in stack["changes"]],
            [("grew", "grows", 300), ("shrank", "shrinks", -50),
             ("came", "fresh", 24), ("went", "gone", -40)])

    def test_text(self) -> None:
        text = unwrapped(self.diff(OLD, NEW))
        self.assertRegex(text, r"^The task stack grew by 234 bytes \(404 -> ")
        self.assertIn("What grew +300 100 -> 400 grows [m] What shrank", text)

    def test_tolerance(self) -> None:
        self.assertIn("Within", self.diff(OLD, NEW, "--tolerance=234"))
        self.assertIn("OVER", self.diff(OLD, NEW, "--tolerance=233", status=1))
        self.assertIn("shrank by 234", self.diff(NEW, OLD, "--tolerance=0"))

    def test_random_offset_fails_no_gate(self) -> None:
        old, new = system_call(500, 48), system_call(500, 1032)
        self.assertIn("not counting +984",
                      self.diff(old, new, "--tolerance=0"))
        self.assertEqual(self.stacks(old, new)[0]["changes"], [])

    def test_random_offset_hides_no_growth(self) -> None:
        for old, new, growth in (
                (system_call(500, 1032), system_call(600, 48), 100),
                (system_call(500, 48), system_call(500, 2048), 976)):
            self.assertEqual(self.stacks(old, new)[0]["growth"], growth)

    def test_system_call_against_kernel_thread(self) -> None:
        thread, call = table([(1000, "worker")]), system_call(500, 900)
        self.assertEqual(self.stacks(thread, call)[0]["growth"], -324)
        self.assertEqual(self.stacks(call, thread)[0]["growth"], -576)

    def test_deeper_recursion(self) -> None:
        self.assertIn("+96 64 -> 160 f (2 -> 5 frames)", unwrapped(
            self.diff(table([(32, "f")] * 2), table([(32, "f")] * 5))))

    def test_like_is_compared_with_like(self) -> None:
        old = OLD + TASK + table([(100, "f")], stack="irq")
        self.assertEqual(
            [(s["stack"], s["growth"])
             for s in self.stacks(old, TUNNELS + TASK)],
            [("task", 0), ("irq", 14292)])
        self.diff(old, TUNNELS + TASK, "--tolerance=1K", status=1)
        self.assertIn("Only the new run has an interrupt stack",
                      self.diff(TASK, TASK + TUNNELS))

    def test_json_against_table(self) -> None:
        saved = self.report(OLD, "--format=json")
        self.assertEqual(self.diff(saved, NEW), self.diff(OLD, NEW))

    def test_folded_and_svg(self) -> None:
        self.assertEqual(self.diff(OLD, NEW, "--format=folded").splitlines(), [
            "(task);same 64 64", "(task);same;shrinks 200 150",
            "(task);same;shrinks;grows 100 400",
            "(task);same;shrinks;grows;gone 40 0",
            "(task);same;shrinks;grows;fresh 0 24"])
        root = ElementTree.fromstring(self.diff(OLD, NEW, "--format=svg"))
        self.assertRegex("".join(root.itertext()), "(?s)Old: .*404.*New: ")

    def test_nothing_to_compare(self) -> None:
        for new, message in ((table([]), "no record"), ("x", "no stack table"),
                             (TUNNELS, "nothing to compare")):
            self.diff(TASK, new, status=2)
            self.assertIn(message, self.stderr)
