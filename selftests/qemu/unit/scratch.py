# SPDX-License-Identifier: GPL-2.0
"""A test case that has a temporary folder."""

import tempfile
import unittest
from pathlib import Path


class ScratchCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def write(self, name: str, text: str = "") -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
