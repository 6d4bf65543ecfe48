# SPDX-License-Identifier: GPL-2.0
"""A seeded run of fuzz.c, which is built with the sanitizers."""
import os
import subprocess

from helpers import BUILD, DATA, Case


class Fuzz(Case):
    def test_parsers_and_printers(self) -> None:
        runs = os.environ.get("FUZZ_RUNS", "1500")
        refused = ("header-only.txt", "not-a-table.txt")
        saved = self.write("oopses.json", self.stackhog(
            "report", "--format", "json", DATA / "oopses/ppc64.txt",
            DATA / "oopses/x86_64.txt"))
        done = subprocess.run(
            [BUILD / "fuzz", os.environ.get("FUZZ_SEED", "1"), runs,
             saved, *sorted(path for path in DATA.rglob("*.txt")
                            if path.name not in refused),
             *sorted(DATA.glob("*.json"))],
            # GCC's UBSan has its own runtime: let ASan keep the input for it.
            env=self.env | {"UBSAN_OPTIONS": "abort_on_error=1",
                            "ASAN_OPTIONS": "handle_abort=1"},
            cwd=BUILD, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr +
                         f"The input is in {BUILD}/fuzz-failure.")
        # Mutants that are all refused would test next to nothing.
        self.assertGreater(int(done.stdout.split()[0]), int(runs) / 2)
