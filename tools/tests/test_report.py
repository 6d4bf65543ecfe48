# SPDX-License-Identifier: GPL-2.0
"""What the report says, in each format."""
import os
import pty
import subprocess
from xml.etree import ElementTree

from helpers import (DATA, STACKHOG, TASK, TUNNELS, Case, column, table,
                     unwrapped)

SVG = "{http://www.w3.org/2000/svg}"
NASTY = table([(8, "<a&b;\"c'>\033[2J\udcff\u202e\ufffe+0x1/0x2 [m<;>]")],
              comm="]]></svg>;\x07\x9b\u00e9")


class Report(Case):
    def test_verdict_comes_first(self) -> None:
        text = self.report(TASK)
        self.assertEqual(text.splitlines()[0], "cp (pid 143) used 4,168 of "
                         "16,384 bytes of stack (25%), 12,216 left")
        self.assertRegex(text, r"(?s)Biggest frames\n +648 +16% +ext4_mb_reg"
                         r".*By module\n +1,608 +39% +\(kernel\).*"
                         r"1,512 +36% +ext4 .*Location")

    def test_unknown_stack_size(self) -> None:
        text = table([(4096, "f")])
        self.assertIn("size is unknown", self.report(text))
        self.assertIn("(50%), 4,096 left",
                      self.report(text, "--stack-size=8K"))
        self.refused(text, "give --stack-size", "--budget", "50%")

    def test_budget(self) -> None:
        text = table([(12288, "f")], stack_size=16384)
        for budget in ("75%", "12288", "12,288", "12K", "100%"):
            self.assertIn("Within", self.report(text, "--budget", budget))
        for budget in ("74.99%", "12287", "0"):
            self.assertIn("OVER",
                          self.report(text, "--budget", budget, status=1))
        for budget in ("", "-1", "101%", "%", "1.5", "7,5", "1e3", "9" * 30):
            self.refused(text, "--budget takes", "--budget", budget)

    def test_recursion(self) -> None:
        text = self.report(TUNNELS)
        self.assertIn("17 frames, 1,856 bytes a turn, 7 turns", text)
        self.assertIn("vxlan_xmit_one [vxlan]  (7 frames of 392)", text)
        self.assertEqual(text.count("vxlan_xmit_one+"), 1)
        self.assertIn(" 124) ", text)
        self.assertEqual(
            self.report(TUNNELS, "--all").count("vxlan_xmit_one+"), 7)

    def test_recursion_takes_the_shortest_turn(self) -> None:
        rows = ([(8, "a"), (16, "b")] * 4 + [(8, "a"), (24, "c")] +
                [(32, "d")] * 3)
        self.assertEqual(self.record(table(rows))["recursion"], [
            {"row": 0, "frames": 2, "bytes": 24, "turns": 4},
            {"row": 10, "frames": 1, "bytes": 32, "turns": 3}])

    def test_folding_hides_no_bad_row(self) -> None:
        text = table([(16, "f")] * 9).replace("  4)       80", "  4)       81")
        self.assertEqual(self.report(text).count("<- does not add up"), 2)

    def test_random_offset(self) -> None:
        for entry in ("do_syscall_64", "invoke_syscall.constprop.0",
                      "do_trap_ecall_u", ".system_call_exception"):
            self.assertIn(
                f"560 bytes of {entry} may include the random",
                unwrapped(self.report(table([(8, "f"), (560, entry)]))))
        self.assertNotIn("random", self.report(TUNNELS))

    def test_watermark(self) -> None:
        text = (DATA / "trailers.txt").read_text()
        self.assertIn("my tests (pid 977, exited) is at 6,400 of 16,384 bytes,"
                      " 4,104 beyond", unwrapped(self.report(text)))
        self.assertNotIn("watermark",
                         self.report(text.replace("6400", "2900")))

    def test_folded(self) -> None:
        text = table([(8, "in [m]"), (100, "mid"), (20, "out")], comm="a b")
        self.assertEqual(
            self.report(text, "--format", "folded"),
            "a b;out 20\na b;out;mid 100\na b;out;mid;in [m] 8\n")
        cut = "".join(TASK.splitlines(keepends=True)[:7])
        lines = self.report(cut, "--format", "folded").splitlines()
        self.assertEqual(sum(int(line.split()[-1]) for line in lines), 4168)

    def test_svg_is_to_scale_and_coloured_by_module(self) -> None:
        text = table([(1024, "a [m]"), (2048, "b"), (4096, "c [m]")],
                     stack_size=16384)
        root = ElementTree.fromstring(self.report(text, "--format", "svg"))
        boxes = root.findall(f".//{SVG}g[@shape-rendering]/{SVG}rect")
        limit = root.find(f".//{SVG}text[.='limit']")
        assert limit is not None
        whole = float(limit.attrib["x"]) - float(boxes[2].attrib["x"])
        self.assertEqual([whole / float(b.attrib["width"]) for b in boxes],
                         [16, 8, 4])
        a, b, c = (box.attrib["fill"] for box in boxes)
        self.assertEqual(a, c)
        self.assertNotEqual(a, b)

    def test_svg_labels_do_not_overlap(self) -> None:
        crowd = table([(4000, "big")] + [(8, f"f{i}") for i in range(139)])
        for text in (TASK, TUNNELS, crowd):
            root = ElementTree.fromstring(self.report(text, "--format=svg"))
            ys = [float(label.attrib["y"]) for label in root.findall(
                f".//{SVG}text[@text-anchor='end'][@font-weight]")]
            self.assertGreater(len(ys), 20)
            self.assertGreater(min(b - a for a, b in zip(ys, ys[1:])), 14)
            self.assertLess(ys[-1], float(root.attrib["height"]))

    def test_names_stay_text(self) -> None:
        name = "<a&b;\"c'>\\x1b[2J\\xff\\xe2\\x80\\xae\\xef\\xbf\\xbe"
        comm = "]]></svg>;\\x07\\xc2\\x9b\u00e9"
        record = self.record(NASTY)
        self.assertEqual((record["comm"], column(record, "function")),
                         (comm, [name]))
        self.assertIn(name, self.report(NASTY))
        root = ElementTree.fromstring(self.report(NASTY, "--format", "svg"))
        self.assertIn(name, "".join(root.itertext()))
        self.assertIn(comm, "".join(root.itertext()))
        self.assertEqual(self.report(NASTY, "--format=folded").count(";"), 1)

    def on_terminal(self, **env: str) -> bytes:
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        subprocess.run([STACKHOG, "report", "-"], stdout=slave, check=True,
                       input=table([(8, "f")]).encode(), env=self.env | env)
        return os.read(master, 4096)

    def test_colour(self) -> None:
        self.assertNotIn("\033", self.report(TASK))
        self.assertIn(b"\033[1m", self.on_terminal(TERM="xterm"))
        self.assertIn(b"\033[1m", self.on_terminal(NO_COLOR=""))
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\033", self.on_terminal(TERM="dumb"))

    def test_full_disk(self) -> None:
        self.call("sh", "-c", '"$0" report - >/dev/full', STACKHOG,
                  stdin=TASK, status=2)
        self.assertIn("No space left", self.stderr)
