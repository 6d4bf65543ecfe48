# SPDX-License-Identifier: GPL-2.0
"""The part of `lint` that keeps the module and the command in layers."""

from collections import Counter
from pathlib import Path
from typing import Sequence

from vm import host, sources
from vm.debian import buildroot
from vm.guests import userland
from vm.kernels.build import Builder, build_folder, kernel_of, objects_of
from vm.targets import Machine, Target

from ..running import suite
from . import circles

MOST_SOURCES = 14


def crowded_folders(root: Path) -> list[str]:
    counts = Counter(
        Path(name).parent
        for name in sources.listing(root, "module", "arch", "tools")
        if name.endswith((".c", ".S")))
    return [f"{folder}/ has {count}" for folder, count in counts.items()
            if count > MOST_SOURCES]


def folder_sizes() -> suite.Tally:
    tally = suite.Tally()
    crowded = crowded_folders(host.REPO)
    tally.check(not crowded, f"no folder has more than {MOST_SOURCES} sources")
    tally.notes += crowded
    return tally


def _without_circles(nm: str, folder: Path,
                     objects: Sequence[Path]) -> suite.Tally:
    files = circles.among_files(buildroot.run(
        [nm, *circles.NM_OPTIONS, *objects], folder))
    if not files:
        raise host.Error(f"nm found no object in {folder} that uses another")
    tally = suite.Tally()
    for what, graph in (("files", files),
                        ("folders", circles.among_folders(files))):
        found = circles.describe(graph)
        tally.check(not found, f"no {what} use each other in a circle")
        tally.notes += found
    return tally


def module(target: Target) -> suite.Tally:
    kernel = kernel_of(target)
    folder = build_folder(kernel)
    with host.locked(folder):
        built = Builder(kernel, folder, strict=True).stackhog()
        # Under LTO the objects are bitcode, which only LLVM's nm can read.
        return _without_circles("llvm-nm" if kernel.toolchain.llvm else "nm",
                                built.parent, objects_of(built))


def command(machine: Machine) -> suite.Tally:
    # This copy builds only the command, so it has no objects of the tests.
    with userland.command(machine, strict=True) as tools:
        folder = tools / "build"
        return _without_circles("nm", folder, sorted(
            path.relative_to(folder) for path in folder.rglob("*.o")))
