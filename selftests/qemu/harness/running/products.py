# SPDX-License-Identifier: GPL-2.0
"""The selftests' own modules and programs, built for a guest."""

from pathlib import Path

from vm import host, sources
from vm.debian import buildroot
from vm.guests import userland
from vm.guests.initramfs import Initramfs
from vm.kernels.build import Builder, is_signed
from vm.targets import Machine

MODULES = host.REPO / "selftests/modules"
PROGRAMS = host.REPO / "selftests/programs"
FLAGS = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread"]


def test_modules(builder: Builder) -> Path:
    """Build the test modules, and return their folder."""
    folder = builder.make("tests", sources.listing(MODULES, "."), wrapper=True)
    # changed.ko is an edited copy of this, which must not take its signature.
    model = folder / "stackhog_gat2.ko"
    if is_signed(model):
        model.unlink()
    return folder


def add(files: Initramfs, machine: Machine) -> None:
    """Put the command and the programs into a guest that can have them."""
    if not machine.userland:
        return
    userland.add_command(files, machine, strict=True)
    # One program is built from each C file. They are too small to cache.
    folder = host.WORK / "build" / f"programs-{machine.debian}"
    with host.locked(folder):
        sources.mirror(sources.listing(PROGRAMS, ".")
                       if PROGRAMS.is_dir() else {}, host.fresh(folder))
        for file in sorted(folder.glob("*.c")):
            buildroot.run([*userland.compiler(machine), *FLAGS,
                           "-o", file.stem, file.name], folder)
            userland.add_program(
                files, machine, f"stackhog/selftests/programs/{file.stem}",
                file.with_suffix(""))
