# SPDX-License-Identifier: GPL-2.0
"""Run the command's tests, or those named as arguments, and print TAP."""
import sys
import unittest
from itertools import groupby
from pathlib import Path
from typing import Iterator


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def set_up(tests: list[unittest.TestCase]) -> Iterator[unittest.TestCase]:
    """Yield each test while its class is set up, as a suite would."""
    for kind, group in groupby(tests, type):
        kind.setUpClass()
        yield from group
        kind.tearDownClass()
        kind.doClassCleanups()


def main() -> int:
    loader = unittest.defaultTestLoader
    tests = list(flatten(loader.loadTestsFromNames(sys.argv[1:])
                         if sys.argv[1:] else
                         loader.discover(str(Path(__file__).parent))))
    failed = not tests

    print(f"TAP version 13\n1..{len(tests)}")
    for number, test in enumerate(set_up(tests), 1):
        result = unittest.TestResult()
        test.run(result)
        parts = test.id().replace("test_", "").split(".")
        name = f"{number} command.{'.'.join(parts)}"
        if not result.wasSuccessful():
            failed = True
            print(f"not ok {name}")
            for case, report in result.errors + result.failures:
                for line in f"{case}\n{report}".splitlines():
                    print(f"# {line}")
        elif result.skipped:
            print(f"ok {name} # SKIP {result.skipped[0][1]}")
        else:
            print(f"ok {name}")
        sys.stdout.flush()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
