#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Run the harness's own tests, which need neither a guest nor the cache."""

import sys
import unittest
from pathlib import Path


def main() -> int:
    here = Path(__file__).resolve().parent
    sys.path.insert(1, str(here.parents[1] / "tools"))
    tests = unittest.defaultTestLoader.discover(str(here / "unit"),
                                                top_level_dir=str(here))
    result = unittest.TextTestRunner(sys.stdout).run(tests)
    failed = len(result.failures) + len(result.errors)
    skipped = len(result.skipped)
    passed = max(result.testsRun - failed - skipped, 0)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.exit(main())
