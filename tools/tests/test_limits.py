# SPDX-License-Identifier: GPL-2.0
"""Running out of memory, or into a limit on the size of files."""
import resource
import subprocess

from helpers import STACKHOG, TUNNELS, Case, table


def limit(which, amount):
    return lambda: resource.setrlimit(which, (amount, amount))


class Limits(Case):
    def test_file_size_limit_leaves_nothing_behind(self):
        path = self.write("out/run.json", "old")
        self.stackhog("report", "-o", path, "-", stdin=TUNNELS, status=2,
                      preexec_fn=limit(resource.RLIMIT_FSIZE, 4096))
        self.assertIn("File too large", self.stderr)
        self.assertEqual(list(path.parent.iterdir()), [path])
        self.assertEqual(path.read_text(), "old")

    def test_out_of_memory_in_a_saved_run(self):
        saved = self.write("run.json", self.report(
            table([(16, f"f{i}") for i in range(60000)]), "--format", "json"))
        for mib in 48, 56, 64, 72:
            done = subprocess.run(
                [STACKHOG, "report", saved], env=self.env, capture_output=True,
                preexec_fn=limit(resource.RLIMIT_AS, mib << 20))
            self.assertEqual((done.returncode, done.stdout, done.stderr),
                             (2, b"", b"stackhog: out of memory\n"))
