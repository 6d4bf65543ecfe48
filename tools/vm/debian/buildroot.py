# SPDX-License-Identifier: GPL-2.0
"""A Debian root that holds the compilers, entered without privileges.

The kbuild programs of newer kernels need a newer C library than the host may
have, and Debian's headers refer to each other by absolute paths. Packages are
only unpacked here, as they are needed; none of their scripts runs.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from .. import host
from .archive import Archive, extract

SUITE = "trixie"
ROOT = host.CACHE / "root"
UNPACKED = ROOT / ".unpacked"   # holds an empty file for each package
NEEDS = {"bwrap": "bubblewrap"}
BASE = ["bash", "coreutils", "dash", "diffutils", "findutils", "gawk", "gcc",
        "grep", "gzip", "kmod", "libc6-dev", "libdw1t64", "libelf1t64",
        "libssl3t64", "make", "pahole", "perl", "python3", "sed", "tar",
        "xz-utils", "debianutils"]
# What the packages' scripts would have set up.
LINKS = {"bin": "usr/bin", "sbin": "usr/sbin", "lib": "usr/lib",
         "lib64": "usr/lib64", "usr/bin/awk": "gawk", "usr/bin/cc": "gcc",
         "usr/bin/c++": "g++", "usr/bin/which": "which.debianutils"}


def _missing(packages: Sequence[str]) -> list[str]:
    return [name for name in packages if not (UNPACKED / name).exists()]


def install(packages: Sequence[str]) -> None:
    """Make sure that these packages are in the root."""
    host.require(NEEDS)
    # Another run may hold the lock for the whole of a long download.
    if not _missing([*BASE, *packages]):
        return
    with host.locked(ROOT):
        UNPACKED.mkdir(parents=True, exist_ok=True)
        missing = _missing([*BASE, *packages])
        if not missing:
            return
        host.say(f"fetching into the build root: {' '.join(missing)}")
        for folder in ("usr/bin", "usr/sbin", "usr/lib", "usr/lib64",
                       "usr/src", "proc", "dev", "tmp"):
            (ROOT / folder).mkdir(parents=True, exist_ok=True)
        for link, target in LINKS.items():
            if not (ROOT / link).is_symlink():
                (ROOT / link).symlink_to(target)
        for deb in Archive(SUITE, host.ARCH).closure(missing):
            if _missing([deb.name]):
                extract(deb, ROOT)
                (UNPACKED / deb.name).touch()
            deb.unlink()
        for name in missing:
            (UNPACKED / name).touch()


def add(archive: Archive, package: str) -> None:
    """Unpack one package of any suite, without what it depends on.

    Kernels share such packages. Unpacking one again would take files away
    from a build that is under way.
    """
    name = f"{package}:{archive.suite}"
    with host.locked(ROOT):
        if _missing([name]):
            archive.unpack(package, ROOT)
            (UNPACKED / name).touch()


@dataclass(frozen=True)
class Guarded:
    """How to run a Makefile that is not ours.

    It cannot load a module, even if we are root, and can write only to the
    folders in `writable`. It finds the kernel in /lib/modules.
    """

    writable: Mapping[Path, Path]
    release: str
    build: Path


def run(command: host.Command, cwd: Path, log: Path | None = None,
        readable: Mapping[Path, Path] = {}, path: Sequence[Path] = (),
        guarded: Guarded | None = None) -> str:
    """Run a command in the root.

    The cache is there under its own name. `readable` maps more of the host's
    folders to where they appear, and `path` extends PATH.
    """
    words: list[str | Path] = ["bwrap", "--die-with-parent", "--clearenv"]
    for entry in ROOT.iterdir():
        if entry.is_symlink():
            words += ["--symlink", entry.readlink(), f"/{entry.name}"]
    words += ["--ro-bind", ROOT / "usr", "/usr", "--ro-bind", ROOT / "etc",
              "/etc", "--ro-bind", "/proc", "/proc", "--dev", "/dev",
              "--tmpfs", "/tmp"]
    if any(target.is_relative_to("/usr/src") for target in readable.values()):
        words += ["--tmpfs", "/usr/src"]
    for source, target in readable.items():
        words += ["--ro-bind", source, target]
    words += ["--ro-bind" if guarded else "--bind", host.CACHE, host.CACHE]
    if guarded:
        (ROOT / "usr/lib/modules").mkdir(exist_ok=True)
        words += ["--cap-drop", "ALL", "--tmpfs", "/usr/lib/modules",
                  "--symlink", guarded.build,
                  f"/usr/lib/modules/{guarded.release}/build"]
        if not os.geteuid():
            # Under sudo, the folder may be in a home that is not root's.
            words += ["--cap-add", "CAP_DAC_READ_SEARCH"]
        for source, target in guarded.writable.items():
            words += ["--bind", source, target]
    search = ":".join(map(str, [*path, "/usr/bin", "/usr/sbin"]))
    words += ["--chdir", cwd, "--setenv", "PATH", search,
              "--setenv", "HOME", "/tmp"]
    try:
        return host.run([*words, "--", *command], log=log)
    except host.Error as error:
        cause = str(error).partition("\n")[0]
        if cause.startswith("bwrap:") and "namespace" in cause or (
                "uid map" in cause):
            raise host.Error(f"{cause}\nThe compiler runs under bubblewrap, "
                             "which needs user namespaces, or else a "
                             "privileged container.") from error
        raise
