# SPDX-License-Identifier: GPL-2.0
"""What the user has asked `stackhog measure` for.

The command has parsed the options already, and has checked those that it
shares with `run`. It passes each one on as --NAME or --NAME=VALUE.
"""

import re
import string
from collections import defaultdict
from pathlib import Path
from typing import Sequence

from .. import host
from ..guests import debs
from ..kernels import own_kernel
from ..targets import TARGETS, Target

OURS = {"target", "module", "modprobe", "package", "file", "append", "memory",
        "disk", "kernel", "kdir", "timeout"}
# These are for the report, which is made on the host. The limits are also
# needed in the guest, since the verdict is made there.
FOR_REPORT = {"format", "output", "debuginfo", "all"}
LIMITS = {"budget", "estimate-budget"}
MIB_IN = {"": 1, "m": 1, "g": 1 << 10, "t": 1 << 20}
MOST_DISKS = 8
# The kernel's limit is 1,024 bytes on some architectures, and we need room.
LONGEST_APPEND = 600


def mebibytes(option: str, text: str) -> int:
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?(?:([mgt])(?:i?b)?)?",
                         text.strip().lower(), re.A)
    size = int(float(found[1]) * MIB_IN[found[2] or ""]) if found else 0
    if not 1 <= size <= MIB_IN["t"]:
        raise host.Error(f"--{option} takes a size from 1M to 1T, as in 512M "
                         f'or 2G, not "{text}"')
    return size


class Request:
    def __init__(self, words: Sequence[str]) -> None:
        end = words.index("--")
        self.command = list(words[end + 1:])
        self.for_run: list[str] = []
        self.for_report: list[str] = []
        self._given: dict[str, list[str]] = defaultdict(list)
        for word in words[:end]:
            name, _, value = word.removeprefix("--").partition("=")
            self._given[name].append(value)
            if name in OURS and name != "append" and not value.strip():
                raise host.Error(f"--{name} needs a value")
            if name not in OURS | FOR_REPORT:
                self.for_run.append(word)
            if name in (FOR_REPORT | LIMITS) - {"debuginfo"}:
                self.for_report.append(word)

        self.format = self._last("format") or "text"
        self.output = self._path("output")
        self.debuginfo = self._paths("debuginfo")
        self.modules = self._paths("module")
        self.modprobe = self._given["modprobe"]
        self.kernel, self.kdir = self._path("kernel"), self._path("kdir")
        if (self.kernel is None) != (self.kdir is None):
            raise host.Error("a kernel of your own needs both --kernel and "
                             "--kdir")
        self.target = self._target()
        self.files = self._paths("file") + self._program()
        self.packages = self._packages()
        self.append = " ".join(self._given["append"])
        if len(self.append.encode(errors="replace")) > LONGEST_APPEND:
            raise host.Error(f"--append takes at most {LONGEST_APPEND} bytes")
        memory = self._last("memory")
        self.memory = mebibytes("memory", memory) if memory else None
        if len(self._given["disk"]) > MOST_DISKS:
            raise host.Error(f"a guest has at most {MOST_DISKS} disks")
        self.disks = {f"vd{letter}": mebibytes("disk", text) for letter, text
                      in zip(string.ascii_lowercase, self._given["disk"])}
        timeout = self._last("timeout") or "600"
        if not re.fullmatch(r"[1-9]\d{0,5}", timeout, re.A):
            raise host.Error("--timeout takes from 1 to 999999 seconds, not "
                             f'"{timeout}"')
        self.timeout = int(timeout)

    def _last(self, name: str) -> str | None:
        return self._given[name][-1] if self._given[name] else None

    def _path(self, name: str) -> Path | None:
        return self._paths(name)[-1] if self._given[name] else None

    def _paths(self, name: str) -> list[Path]:
        return [Path(value) for value in self._given[name]]

    def _target(self) -> Target:
        built_for = own_kernel.target_of(self.kdir) if self.kdir else None
        name = self._last("target") or built_for or (
            "arm64" if host.ARCH == "arm64" else "x86_64")
        usable = [target.name for target in TARGETS.values()
                  if target.machine.debian]
        if name not in usable:
            raise host.Error(f'there is no target "{name}" to measure on; '
                             f"choose from {', '.join(usable)}")
        target = TARGETS[name]
        if built_for and (TARGETS[built_for].machine.kbuild
                          != target.machine.kbuild):
            raise host.Error(f"{self.kdir} was built for {built_for}, not "
                             f"for {name}")
        return target

    def _packages(self) -> list[str]:
        names = " ".join(self._given["package"]).replace(",", " ").split()
        for name in names:
            if not debs.NAME.fullmatch(name):
                raise host.Error(f'"{name}" is not the name of a package')
        return names

    def _program(self) -> list[Path]:
        """A command such as ./tests.sh goes into the guest unasked."""
        path = Path(self.command[0])
        local = ("/" in self.command[0] and not path.is_absolute()
                 and ".." not in path.parts and path.is_file())
        named = any(file.name == path.name for file in self._paths("file"))
        return [path] if local and not named else []
