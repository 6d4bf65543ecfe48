# SPDX-License-Identifier: GPL-2.0
"""Debian's own kernels, with their headers and modules."""

import re
from pathlib import Path

from .. import host
from ..debian import buildroot
from ..debian.archive import Archive
from ..targets import Machine, Stock
from .kernel import Kernel, Toolchain


def _unpack(machine: Machine, stock: Stock, release: str, into: Path) -> None:
    archive = Archive(stock.suite, machine.debian)
    image, headers = f"linux-image-{release}", f"linux-headers-{release}"
    # Since 7.x the image package only depends on the ones with the files.
    parts = [name for name in archive.depends(image) if name.endswith(release)]
    for package in image, *parts:
        archive.unpack(package, into)
    for package in headers, *archive.depends(headers):
        source = archive
        if package.startswith("linux-kbuild-"):
            source = Archive(stock.suite, host.ARCH)
        elif not package.startswith(("linux-headers-", "linux-base-")):
            continue
        buildroot.add(source, package)


def _fetch(machine: Machine, stock: Stock, folder: Path) -> str:
    """Unpack the newest kernel of a series, and return its release.

    Debian renames these packages every few weeks, and a mirror may list one
    that it no longer serves, so older ones are tried in turn.
    """
    prefix = "linux-image-"
    images = Archive(stock.suite, machine.debian).names(
        rf"{prefix}{re.escape(stock.series)}\.\d+(-\d+|\+\w+)?"
        rf"-{stock.flavour}")
    failure = host.Error(f"{stock.suite} has no Linux {stock.series} "
                         f"for {stock.flavour}")
    for image in images:
        release = image.removeprefix(prefix)
        host.say(f"fetching Debian's Linux {release}")
        try:
            _unpack(machine, stock, release, host.fresh(folder))
            return release
        except host.Error as error:
            host.say(f"{release} is not available: {host.tail(str(error), 2)}")
            failure = error
    raise failure


def get(machine: Machine, stock: Stock) -> Kernel:
    folder = host.CACHE / "kernels" / f"{stock.series}-{stock.flavour}"
    buildroot.install([])
    with host.once(folder) as needed:
        if needed:
            release = _fetch(machine, stock, folder)
            (folder / "release").write_text(release)
    release = (folder / "release").read_text()
    return Kernel(
        release, Toolchain(machine),
        image=next(path for pattern in ("boot/vmlinu[xz]-*",
                                        "usr/lib/modules/*/vmlinu[xz]")
                   for path in folder.glob(pattern) if path.is_file()),
        build=Path(f"/usr/src/linux-headers-{release}"),
        modules=next(path for lib in ("lib", "usr/lib")
                     if (path := folder / lib / "modules" / release).is_dir()))
