# SPDX-License-Identifier: GPL-2.0
"""selftests/table.awk, which judges every table that the selftests read."""

import subprocess
import unittest

from harness.running import suite

HEADER = """\
        Depth    Size   Location    ({} entries)
        -----    ----   --------
"""
EMPTY = HEADER.format(0)
RECORD = HEADER.format(2) + """\
  0)      100      40   inner+0x4/0x20
  1)       60      60   outer+0x8/0x30
# stack-size: 16384
# headroom: 16000
# sizes: exact
"""


def accepts(text: str, *options: str) -> bool:
    return not subprocess.run(
        ["awk", *options, "-f", suite.SELFTESTS / "table.awk"], input=text,
        text=True, stdout=subprocess.DEVNULL).returncode


class Tables(unittest.TestCase):
    def test_a_record_must_add_up(self) -> None:
        self.assertTrue(accepts(RECORD))
        self.assertFalse(accepts(RECORD.replace("  40 ", "  48 ")))

    def test_an_empty_table_passes_only_where_it_is_allowed(self) -> None:
        self.assertFalse(accepts(EMPTY))
        self.assertFalse(accepts(f"{EMPTY}\n{RECORD}"))
        self.assertTrue(accepts(EMPTY, "-v", "may_be_empty=1"))

    def test_an_empty_file_never_passes(self) -> None:
        self.assertFalse(accepts("", "-v", "may_be_empty=1"))
