# SPDX-License-Identifier: GPL-2.0
"""`frames` and `frames-proof`: compare `stackhog frames` with the compiler.

Each binary is read twice: with its unwind tables, and with those removed, so
that the answer comes from the decoder that the module uses too.
"""

import contextlib
import json
import re
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Iterator

from vm import host, sources
from vm.debian import buildroot
from vm.debian.archive import Archive
from vm.guests import userland
from vm.kernels.build import Builder, build_folder, kernel_of
from vm.kernels.kernel import Toolchain
from vm.targets import TARGETS, Machine, Stock, Target

from ..running import suite

SAMPLE = host.REPO / "tools/tests/data/frames.c"
LEAST_SHARE = 0.99
LEAST_FUNCTIONS = 2000
TABLES = [".orc_*", ".eh_frame", ".debug_*", ".ARM.exidx*"]
BUILDS = ["-O2", "-O2 -g -ffunction-sections -fstack-protector-all",
          "-Os -fno-omit-frame-pointer", "-O2 -funwind-tables"]
# Those of the kernel's flags that change what a frame looks like.
KERNEL_FLAGS = {
    "x86": "-mno-red-zone -mno-sse -mpreferred-stack-boundary=3 "
           "-mfunction-return=thunk-extern -mindirect-branch=thunk-extern",
    "arm64": "-mgeneral-regs-only -mbranch-protection=pac-ret",
    "riscv": "-mno-relax",
    "arm": "-marm",
    "i386": "-mregparm=3 -mno-sse -mpreferred-stack-boundary=2 "
            "-mindirect-branch=thunk-extern",
    "s390": "-march=z196 -mbackchain -mpacked-stack -msoft-float",
}

# Each name's sizes; several static functions may share one. None is dynamic.
Sizes = dict[str, list[int | None]]


def _plain(name: str) -> str:
    """A symbol as the .su files spell it: foo.isra.0 is foo.isra."""
    return re.sub(r"\.\d+\b", "", name)


def _compiled(folder: Path) -> Sizes:
    sizes: Sizes = defaultdict(list)
    for path in folder.rglob("*.su"):
        for line in path.read_text().splitlines():
            where, size, kind = line.split("\t")
            # "dynamic,bounded" is a fixed frame that has pushed arguments.
            sizes[_plain(where.split(":")[-1])].append(
                None if kind == "dynamic" else int(size))
    return sizes


def _listed(output: str) -> Sizes:
    sizes: Sizes = defaultdict(list)
    for entry in json.loads(output)["functions"]:
        if entry["kind"] != "unreadable":
            sizes[_plain(entry["function"])].append(entry["size"])
    return sizes


def _missed(compiled: Sizes, found: Sizes) -> list[tuple[str, int | None]]:
    return [(name, size) for name, sizes in compiled.items() for size in
            (Counter(sizes) - Counter(found.get(name, []))).elements()]


@contextlib.contextmanager
def _command() -> Iterator[Path]:
    """The command, built to run in the build root."""
    buildroot.install(userland.PACKAGES)
    machine = next(target.machine for target in TARGETS.values()
                   if target.machine.debian == host.ARCH)
    with userland.command(machine, strict=True) as tools:
        yield tools / "stackhog"


def _readings(machine: Machine, binary: Path) -> dict[str, Sizes]:
    bare = binary.with_name("bare.elf")
    buildroot.run([f"{machine.triplet}-objcopy",
                   *(f"--remove-section={name}" for name in TABLES),
                   binary, bare], binary.parent,
                  path=Toolchain(machine).install())
    with _command() as command:
        return {how: _listed(buildroot.run(
            [command, "frames", "--format=json", path], binary.parent))
            for how, path in (("as built", binary), ("code alone", bare))}


def sample(target: Target) -> suite.Tally:
    """Every frame of one small source must be right, however it is built."""
    machine, tally = target.machine, suite.Tally()
    folder = host.WORK / "build" / f"frames-{target.name}"
    with host.locked(folder):
        for flags in BUILDS:
            shutil.copy(SAMPLE, host.fresh(folder))
            buildroot.run(
                [f"{machine.triplet}-gcc", "-c", "-fno-pic", "-fstack-usage",
                 "-fno-asynchronous-unwind-tables", *flags.split(),
                 *KERNEL_FLAGS.get(machine.kbuild, "").split(), SAMPLE.name],
                folder, path=Toolchain(machine).install())
            compiled = _compiled(folder)
            for how, found in _readings(machine, folder / "frames.o").items():
                missed = _missed(compiled, found)
                tally.check(compiled and not missed,
                            f"{flags}, {how}: {missed}")
    return tally


def _xfs_source(stock: Stock) -> Path:
    package = f"linux-source-{stock.series}"
    folder = host.CACHE / "source" / f"{package}-xfs"
    with host.once(folder) as needed:
        if needed:
            host.say(f"unpacking XFS from {package}")
            deb = host.fresh(folder) / "deb"
            Archive(stock.suite, host.ARCH).unpack(package, deb)
            host.run(["tar", "-xf", next(deb.glob("usr/src/linux-s*.tar.xz")),
                      "--no-same-owner", "--strip-components=1", "--wildcards",
                      "*/fs/xfs", "*/scripts/checkstack.pl"],
                     cwd=host.fresh(folder / "tree"))
            host.fresh(deb).rmdir()
    return folder / "tree"


def _timed(script: str, folder: Path) -> tuple[str, float]:
    """A script's output, and the least time that it took in three runs."""
    times = []
    for _ in range(3):
        start = time.monotonic()
        output = buildroot.run(["bash", "-o", "pipefail", "-c", script],
                               folder)
        times.append(time.monotonic() - start)
    return output, min(times)


def _checkstack(machine: Machine, source: Path,
                module: Path) -> tuple[Sizes, float]:
    """What the kernel's own script finds, with its threshold at one byte."""
    arch = {"x86": "x86_64", "powerpc": "ppc64"}.get(machine.kbuild,
                                                     machine.kbuild)
    output, seconds = _timed(
        f"{machine.triplet}-objdump -d {module.name} | "
        f"perl {source}/scripts/checkstack.pl {arch} 1", module.parent)
    sizes: Sizes = defaultdict(list)
    for name, size in re.findall(r"^0x\w+ (\S+) \[.*\]:\s+(\d+)$", output,
                                 re.M):
        sizes[_plain(name)].append(int(size))
    return sizes, seconds


def proof(target: Target) -> suite.Tally:
    """Build XFS for one of Debian's kernels, and read its frames back."""
    if not isinstance(target.kernel, Stock):
        raise host.Error(f"{target.name} is not one of Debian's kernels")
    kernel, source = kernel_of(target), _xfs_source(target.kernel)
    folder, tally = build_folder(kernel, ["xfs"]), suite.Tally()
    xfs = folder / "xfs"
    with host.locked(folder):
        host.say(f"{target.name}: building XFS, which takes minutes")
        Builder(kernel, folder, [
            f"KCFLAGS=-fstack-usage -g0 -I{xfs} -I{xfs}/libxfs",
            "CONFIG_DEBUG_INFO=", "CONFIG_DEBUG_INFO_BTF_MODULES=",
            "KBUILD_MODPOST_WARN=1",
        ]).make("xfs", sources.listing(source / "fs/xfs", "."))
        compiled = _compiled(xfs)
        readings = _readings(target.machine, xfs / "xfs.ko")
        rival, rival_seconds = _checkstack(target.machine, source,
                                           xfs / "xfs.ko")
        with _command() as command:
            _, seconds = _timed(f"{command} frames xfs.ko", xfs)

    total = sum(map(len, compiled.values()))
    tally.check(total >= LEAST_FUNCTIONS, "the module is large")
    for how, found in readings.items():
        missed = _missed(compiled, found)
        tally.notes.append(f"{how}: {total - len(missed)} of {total} equal "
                           f"the compiler's figure; missed: {missed[:10]}")
        tally.check(len(missed) <= (1 - LEAST_SHARE) * total,
                    f"{how}: enough of them are equal")
    # It lists nothing for a function without a frame, and is right not to.
    wrong = sum(size != 0 for _, size in _missed(compiled, rival))
    tally.notes.append(f"checkstack.pl: {total - wrong} of {total}")
    tally.notes.append(f"{seconds:.2f} s, and {rival_seconds:.2f} s for "
                       "objdump -d | checkstack.pl")
    tally.check(seconds <= rival_seconds, "it is no slower")
    return tally
