# SPDX-License-Identifier: GPL-2.0
"""A Debian root that holds the compilers, entered without privileges.

The kbuild programs of newer kernels need a newer C library than the host may
have, and Debian's headers refer to each other by absolute paths. Packages are
only unpacked here, as they are needed; none of their scripts runs.
"""

from pathlib import Path
from typing import Mapping, Sequence

from . import host
from .archive import Archive, extract

SUITE = "trixie"
ROOT = host.CACHE / "root"
BASE = ["bash", "coreutils", "dash", "diffutils", "findutils", "gawk", "gcc",
        "grep", "gzip", "kmod", "libc6-dev", "libdw1t64", "libelf1t64",
        "libssl3t64", "make", "pahole", "perl", "python3", "sed", "tar",
        "xz-utils", "debianutils"]
# What the packages' scripts would have set up.
LINKS = {"bin": "usr/bin", "sbin": "usr/sbin", "lib": "usr/lib",
         "lib64": "usr/lib64", "usr/bin/awk": "gawk", "usr/bin/cc": "gcc",
         "usr/bin/c++": "g++", "usr/bin/which": "which.debianutils"}


def install(packages: Sequence[str]) -> None:
    """Make sure that these packages are in the root."""
    host.require({"bwrap": "bubblewrap"})
    with host.locked(ROOT):
        have = ROOT / ".unpacked"
        have.mkdir(parents=True, exist_ok=True)
        missing = [name for name in [*BASE, *packages]
                   if not (have / name).exists()]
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
            if not (have / deb.name).exists():
                extract(deb, ROOT)
                (have / deb.name).touch()
            deb.unlink()
        for name in missing:
            (have / name).touch()


def run(command: host.Command, cwd: Path, log: Path | None = None,
        readable: Mapping[Path, Path] = {}, path: Sequence[Path] = ()) -> str:
    """Run a command in the root.

    The cache is writable there under its own name. `readable` maps more of
    the host's folders to where they appear, and `path` extends PATH.
    """
    words: list[str | Path] = ["bwrap", "--die-with-parent", "--clearenv"]
    for entry in ROOT.iterdir():
        if entry.is_symlink():
            words += ["--symlink", entry.readlink(), f"/{entry.name}"]
    words += ["--ro-bind", ROOT / "usr", "/usr", "--ro-bind", ROOT / "etc",
              "/etc", "--ro-bind", "/proc", "/proc", "--dev", "/dev",
              "--tmpfs", "/tmp"]
    for source, target in readable.items():
        words += ["--ro-bind", source, target]
    search = ":".join(map(str, [*path, "/usr/bin", "/usr/sbin"]))
    words += ["--bind", host.CACHE, host.CACHE, "--chdir", cwd,
              "--setenv", "PATH", search, "--setenv", "HOME", "/tmp"]
    return host.run([*words, "--", *command], log=log)
