# SPDX-License-Identifier: GPL-2.0
"""The stackhog command and the selftests' programs, built for a guest.

They are compiled in the build root by Debian's cross compiler, against a
sysroot that holds the guest architecture's own packages. The libraries that
they link to go from that sysroot into the guest.
"""

import contextlib
import re
from pathlib import Path
from typing import Iterable, Iterator

from . import buildroot, host, sources
from .archive import Archive, extract
from .initramfs import Initramfs
from .kernel import Toolchain
from .targets import Machine

PACKAGES = ["libc6-dev", "libdw-dev", "libelf-dev", "libjson-c-dev"]
COMMAND_SOURCES = ["tools", "VERSION", "module/luck_functions.h"]
PROGRAMS = host.REPO / "selftests/programs"
PROGRAM_FLAGS = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread"]


def _sysroot(machine: Machine) -> Path:
    folder = host.CACHE / "sysroots" / machine.debian
    with host.once(folder, " ".join(PACKAGES)) as needed:
        if needed:
            host.say(f"fetching the libraries for {machine.debian}")
            host.fresh(folder)
            for name in "lib", "lib64":
                (folder / "usr" / name).mkdir(parents=True)
                (folder / name).symlink_to(f"usr/{name}")
            # The build root may download and delete the same files.
            with host.locked(buildroot.ROOT):
                archive = Archive(buildroot.SUITE, machine.debian)
                for deb in archive.closure(PACKAGES):
                    extract(deb, folder)
                    deb.unlink()
    return folder


def _compiler(machine: Machine) -> list[str]:
    Toolchain(machine).install()
    return [f"{machine.triplet}-gcc", f"--sysroot={_sysroot(machine)}"]


@contextlib.contextmanager
def command(machine: Machine) -> Iterator[Path]:
    """Build the command, and yield the copy of tools/ that holds it.

    Other runs keep out of that folder until the block ends.
    """
    buildroot.install(["pkgconf"])
    compiler, sysroot = _compiler(machine), _sysroot(machine)
    search = ":".join(f"{sysroot}/usr/{name}/pkgconfig"
                      for name in (f"lib/{machine.triplet}", "lib", "share"))
    pkg_config = (f"env PKG_CONFIG_SYSROOT_DIR={sysroot} "
                  f"PKG_CONFIG_LIBDIR={search} pkgconf")
    files = {name: path for name, path
             in sources.listing(host.REPO, *COMMAND_SOURCES).items()
             if not re.match(r"tools/(build/|stackhog$)", name)}
    folder = host.WORK / "build" / f"command-{machine.debian}"
    with host.locked(folder):
        sources.mirror(files, folder)
        if not (folder / "tools/stackhog").exists():
            host.say(f"building the stackhog command for {machine.debian}")
        buildroot.run(["make", f"-j{host.JOBS}", "WERROR=1",
                       f"CC={' '.join(compiler)}", f"PKG_CONFIG={pkg_config}"],
                      folder / "tools", log=folder / "build.log")
        yield folder / "tools"


@contextlib.contextmanager
def _programs(machine: Machine) -> Iterator[list[Path]]:
    """Build one program from each C file. They are too small to cache."""
    folder = host.WORK / "build" / f"programs-{machine.debian}"
    with host.locked(folder):
        sources.mirror(sources.listing(PROGRAMS, ".")
                       if PROGRAMS.is_dir() else {}, host.fresh(folder))
        files = sorted(folder.glob("*.c"))
        for file in files:
            buildroot.run([*_compiler(machine), *PROGRAM_FLAGS,
                           "-o", file.stem, file.name], folder)
        yield [file.with_suffix("") for file in files]


def _libraries(machine: Machine, programs: Iterable[Path]) -> dict[str, Path]:
    """All that these programs need to start, by its path in the guest."""
    folder = f"/usr/lib/{machine.triplet}"
    real_folder = _sysroot(machine) / folder.lstrip("/")
    found: dict[str, Path] = {}
    unread = list(programs)
    while unread:
        headers = buildroot.run(
            ["readelf", "--program-headers", "--dynamic", *unread], host.CACHE)
        paths = re.findall(r"program interpreter: (\S+)\]", headers) + [
            f"{folder}/{name}"
            for name in re.findall(r"Shared library: \[(\S+)\]", headers)]
        new = {path: real_folder / Path(path).name
               for path in paths if path not in found}
        found.update(new)
        unread = list(new.values())
    return found


def add(files: Initramfs, machine: Machine) -> None:
    """Put the command and the programs into a guest that can have them."""
    if not machine.userland:
        return
    with command(machine) as tools, _programs(machine) as programs:
        files.add_file("bin/stackhog", tools / "stackhog")
        files.add_files("stackhog/selftests/programs", programs)
        libraries = _libraries(machine, [tools / "stackhog", *programs])
    for path, library in libraries.items():
        files.add_file(path, library)
