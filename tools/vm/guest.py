# SPDX-License-Identifier: GPL-2.0
"""Boot a guest with no network device, run one script, and judge the run."""

import os
import re
import select
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator, Sequence

from . import host
from .initramfs import Initramfs
from .kernel import Kernel, busybox

INIT = Path(__file__).with_name("init.sh")
# A panic replays the messages that the low log level kept off the console.
ARGUMENTS = ("loglevel=2 panic=-1 oops=panic panic_on_warn=1 panic_print=32 "
             "log_buf_len=2M")
# QEMU's pseries machine starts with blank NVRAM, which the kernel warns of.
TROUBLE = re.compile(
    r"^\[[ \d.]+\].*(WARNING:(?! nvram)|BUG:|Oops|Kernel panic|UBSAN:"
    r"|detected stall|blocked for more than|ftrace bug|ftrace failed).*",
    re.M)
BEGIN, END, VERDICT = "guest: begin", "guest: end", "guest: exit status "


@dataclass
class Outcome:
    log: Path
    console: str
    hung: bool

    @property
    def output(self) -> str:
        """What the script printed."""
        return self.console.partition(f"{BEGIN}\n")[2].partition(END)[0]

    @property
    def status(self) -> int | None:
        found = re.search(rf"^{VERDICT}(\d+)$", self.console, re.M)
        return int(found[1]) if found else None

    @property
    def trouble(self) -> str:
        """What is wrong with the guest itself, whatever the script said."""
        found = TROUBLE.search(self.console)
        if found:
            return f"the kernel said: {found[0].strip()}"
        if self.hung:
            return "the guest hung"
        return "the guest gave no verdict" if self.status is None else ""

    def require_success(self) -> str:
        if self.trouble or self.status:
            why = self.trouble or f"the script exited with {self.status}"
            raise host.Error(f"{host.tail(self.output)}\n{why}; "
                             f"the console log is {self.log}")
        return self.output


@dataclass
class Guest:
    kernel: Kernel
    files: Initramfs = field(default_factory=Initramfs)
    crowded: bool = False       # use four CPUs, if they can run at once

    def _command(self, initrd: Path, arguments: str,
                 counting: bool) -> list[str]:
        machine = self.kernel.toolchain.machine
        host.require({machine.qemu: machine.qemu_package})
        parallel = (machine.parallel and not counting
                    and (self.crowded or not machine.yields))
        cpus = 4 if parallel and self.crowded else 2
        return [
            machine.qemu, *machine.options.split(),
            "-accel", f"tcg,thread={'multi' if parallel else 'single'}",
            "-smp", str(cpus if machine.smp and not counting else 1),
            *(["-icount", "shift=0,sleep=off"] if counting else []),
            "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot",
            "-serial", "stdio", "-kernel", str(self.kernel.image),
            "-initrd", str(initrd),
            "-append", f"console={machine.console} {ARGUMENTS} {arguments}"]

    def run(self, script: str, log: Path, timeout: float = 600,
            arguments: str = "", counting: bool = False,
            on_line: Callable[[str], None] | None = None) -> Outcome:
        """`timeout` is the seconds of silence that count as a hang."""
        self.files.add_file("bin/busybox",
                            busybox(self.kernel.toolchain.machine))
        self.files.add_file("init", INIT)
        self.files.add_text("script", script)
        log.parent.mkdir(parents=True, exist_ok=True)
        initrd = log.with_suffix(".cpio")
        self.files.write(initrd)

        lines, hung, inside = [], False, False
        try:
            with log.open("w", buffering=1) as out:
                for line in _console(
                        self._command(initrd, arguments, counting), timeout):
                    out.write(f"{line}\n")
                    lines.append(f"{line}\n")
                    inside = inside and not line.endswith(END)
                    if inside and on_line:
                        on_line(line)
                    inside = inside or line.endswith(BEGIN)
                    # Not every machine can switch itself off.
                    if line.startswith(VERDICT):
                        break
        except TimeoutError:
            hung = True
        finally:
            initrd.unlink()
        return Outcome(log, "".join(lines), hung)


def _console(command: Sequence[str], timeout: float) -> Iterator[str]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as qemu:
        assert qemu.stdout
        try:
            rest = b""
            deadline = time.monotonic() + timeout
            while select.select([qemu.stdout], [], [],
                                max(deadline - time.monotonic(), 0))[0]:
                data = os.read(qemu.stdout.fileno(), 65536)
                *lines, rest = (rest + (data or b"\n")).split(b"\n")
                for line in lines:
                    # Kernel messages do not count as progress.
                    if not line.startswith(b"["):
                        deadline = time.monotonic() + timeout
                    yield line.decode(errors="replace").replace("\r", "")
                if not data:
                    return
            raise TimeoutError
        finally:
            qemu.kill()
