# SPDX-License-Identifier: GPL-2.0
"""How measure hands over to tools/vm. None of this boots a guest."""
import shutil
import sys

from helpers import STACKHOG, TOOLS, Case


class Measure(Case):
    def setUp(self) -> None:
        super().setUp()
        self.command = self.write("bin/stackhog", "")
        shutil.copy(STACKHOG, self.command)
        (self.tmp / "bin/vm").symlink_to(TOOLS / "vm")
        self.env |= {"PATH": str(self.tmp / "bin"), "STACKHOG_KVM": "0",
                     "STACKHOG_CACHE": str(self.tmp / "cache")}

    def program(self, name: str, script: str) -> None:
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def measure(self, *args: str, status: int = 2) -> str:
        return self.call(self.command, "measure", *args, status=status)

    def test_options_are_spelled_out(self) -> None:
        self.program("python3", 'shift 3; printf "%s\\n" "$@"')
        self.assertEqual(self.measure(
            "--targ", "arm64", "-oa b", "--own", "--append", "-x y=z", "sh",
            "--all", "", status=0).splitlines(), [
            "--target=arm64", "--output=a b", "--own", "--append=-x y=z", "--",
            "sh", "--all", ""])

    def test_runs_options_are_checked_first(self) -> None:
        for option, message in (("--budget=lots", "--budget takes"),
                                ("--output=no/such", "cannot write")):
            self.measure(option, "true")
            self.assertIn(message, self.stderr)

    def test_without_python(self) -> None:
        self.measure("true")
        self.assertRegex(self.stderr, r"^[^\n]*apt-get install python3\n$")

    def test_without_its_files(self) -> None:
        (self.tmp / "bin/vm").unlink()
        self.measure("true")
        self.assertIn("share/stackhog", self.stderr)

    def test_what_the_host_lacks_is_one_line(self) -> None:
        (self.tmp / "bin/python3").symlink_to(sys.executable)
        for name in "sudo", "apt", "apt-get", "dpkg-deb":
            self.program(name, ": >ran")
        self.measure("--target=arm64", "true")
        self.assertRegex(self.stderr, r"\n(sudo )?apt-get install bubblewrap "
                         r"(debian-archive-keyring )?qemu-system-arm\n$")
        self.assertFalse((self.tmp / "ran").exists())
