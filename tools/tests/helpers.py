# SPDX-License-Identifier: GPL-2.0
"""What the tests share: running the command, and making tables for it."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Iterable

TOOLS = Path(__file__).resolve().parent.parent
ROOT = TOOLS.parent
DATA = TOOLS / "tests" / "data"
STACKHOG = Path(os.environ.get("STACKHOG_BINARY", TOOLS / "stackhog"))
BUILD = Path(os.environ.get("STACKHOG_BUILD", TOOLS / "build"))
VERSION = (ROOT / "VERSION").read_text().strip()

TASK = (DATA / "task.txt").read_text()
TUNNELS = (DATA / "tunnels.txt").read_text()

# Only there to end a test that hangs.
TIMEOUT = 300


def table(frames: Iterable[tuple[int, str]], **trailer: object) -> str:
    """A table as the module prints it, from (size, location) pairs."""
    rows = list(frames)
    depth = sum(size for size, _ in rows)
    text = [f"        Depth    Size   Location    ({len(rows)} entries)",
            "        -----    ----   --------"]
    for row, (size, where) in enumerate(rows):
        if "+" not in where and where[0] not in "(0":
            name, space, module = where.partition(" ")
            where = f"{name}+0x10/0x80{space}{module}"
        text.append(f"{row:3}) {depth:8}   {size:5}   {where}")
        depth -= size
    text += [f"# {key.replace('_', '-')}: {value}"
             for key, value in trailer.items()]
    return "\n".join(text) + "\n"


def encode(text: str | bytes) -> bytes:
    if isinstance(text, bytes):
        return text
    return text.encode(errors="surrogateescape")


def column(record: Any, key: str) -> list[Any]:
    return [frame.get(key) for frame in record["frames"]]


def unwrapped(text: str) -> str:
    return " ".join(text.split())


class Case(unittest.TestCase):
    """Each test has a scratch folder, and never sees this machine's /sys."""

    maxDiff = None

    def setUp(self) -> None:
        self.tmp = Path(tempfile.mkdtemp(prefix="stackhog-test-"))
        self.addCleanup(shutil.rmtree, self.tmp)
        self.env = {"PATH": os.environ["PATH"],
                    "STACKHOG_SYSFS": str(self.tmp / "sys"),
                    "STACKHOG_DEBUG_ROOT": str(self.tmp / "root")}
        self.stderr = ""

    def write(self, name: str | Path, text: str | bytes) -> Path:
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))
        return path

    def call(self, *argv: object, stdin: str | bytes = b"", status: int = 0,
             **options: Any) -> str:
        """Check the exit status and return stdout, which must be UTF-8."""
        done = subprocess.run([str(arg) for arg in argv], input=encode(stdin),
                              capture_output=True, env=self.env, cwd=self.tmp,
                              timeout=TIMEOUT, **options)
        self.stderr = done.stderr.decode()
        self.assertEqual(done.returncode, status,
                         self.stderr + done.stdout[-2000:].decode())
        return str(done.stdout, "utf-8")

    def stackhog(self, *args: object, **options: Any) -> str:
        return self.call(STACKHOG, *args, **options)

    def report(self, text: str | bytes, *args: object, status: int = 0) -> str:
        return self.stackhog("report", *args, "-", stdin=text, status=status)

    def records(self, text: str | bytes, *args: object) -> Any:
        saved = self.report(text, "--format", "json", *args)
        return json.loads(saved)["records"]

    def record(self, text: str | bytes, *args: object) -> Any:
        (record,) = self.records(text, *args)
        return record

    def refused(self, text: str | bytes, message: str, *args: object) -> None:
        self.assertEqual(self.report(text, *args, status=2), "")
        self.assertIn(message, self.stderr)

    def require(self, program: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
