# SPDX-License-Identifier: GPL-2.0
"""The recipe for MicroBlaze, for which Debian has sources but no binaries."""

from pathlib import Path

from .. import host
from ..debian import buildroot
from ..debian.archive import Archive
from ..targets import Machine
from . import built

HOME = host.CACHE / "microblaze"
BIN = HOME / "prefix/bin"
SYSROOT = HOME / "sysroot"
PACKAGES = ["bison", "bzip2", "flex", "g++", "libgmp-dev", "libmpc-dev",
            "libmpfr-dev", "m4", "rsync"]
MAKE = f"make -j{host.JOBS} MAKEINFO=true"
# GCC calls _mcount with a break instruction that links through r16, but the
# kernel's _mcount returns through r15. This is GCC's text and its replacement.
PROFILER = (r'"\tbrki\tr16,_mcount\n"', r'"\tbralid\tr15,_mcount\n\tnop\n"')


def _step(name: str, script: str) -> Path:
    folder = HOME / name
    with host.once(folder, script.replace(MAKE, "make")) as needed:
        if needed:
            buildroot.install(PACKAGES)
            log = HOME / f"{name}.log"
            host.say(f"building {name} for MicroBlaze: {log}")
            buildroot.run(["bash", "-ec", script], host.fresh(folder), log,
                          path=[BIN])
    return folder


def _upstream(package: str) -> Path:
    folder = HOME / f"{package}-source"
    with host.once(folder) as needed:
        if needed:
            host.say(f"fetching the source of {package}")
            Archive(buildroot.SUITE, "source").upstream(
                package, host.fresh(folder)).rename(folder / "tarball")
    return folder / "tarball"


def _mend_profiler(gcc: Path) -> None:
    header = gcc / "gcc/config/microblaze/microblaze.h"
    text = header.read_text()
    if PROFILER[0] in text:
        header.write_text(text.replace(*PROFILER))
    elif PROFILER[1] not in text:
        raise host.Error(f"{header}: FUNCTION_PROFILER is not as expected")


def compiler(machine: Machine) -> Path:
    """Build binutils and GCC, and return the folder of their programs."""
    common = (f"--target={machine.triplet} --prefix={BIN.parent} "
              f"--with-sysroot={SYSROOT} --disable-nls --disable-multilib "
              "--disable-werror CFLAGS=-O1 CXXFLAGS=-O1")
    binutils = built.unpacked("binutils-source", "binutils/binutils-*.tar.xz")
    # Debian strips the manuals, so only the programs can be installed.
    _step("binutils", f"""
        {binutils}/configure {common} --disable-gprof --disable-plugins
        {MAKE} all-gas all-ld all-binutils
        for part in gas ld binutils; do {MAKE} -C $part install-exec; done
        {MAKE} -C ld install-data-local""")
    gcc = built.unpacked("gcc-12-source", "gcc-12/gcc-12*.tar.xz")
    _mend_profiler(gcc)
    _step("gcc", f"""
        mkdir -p {SYSROOT}/usr/include
        {gcc}/configure {common} --enable-languages=c --without-headers \\
            --with-newlib --disable-shared --disable-threads --disable-lto \\
            --disable-plugin --disable-gcov --disable-analyzer \\
            --disable-decimal-float --enable-checking=no
        {MAKE} configure-gcc
        touch gcc/s-tm-texi
        {MAKE} all-gcc all-target-libgcc
        {MAKE} -C gcc install-common install-headers install-driver
        {MAKE} -C {machine.triplet}/libgcc install""")
    return BIN


def busybox(machine: Machine) -> Path:
    """Build musl, and a static busybox with it."""
    compiler(machine)
    cross = f"CROSS_COMPILE={machine.triplet}-"
    _step("musl", f"""
        {MAKE} -C {built.linux()} O=$PWD/linux ARCH={machine.kbuild} \\
            INSTALL_HDR_PATH={SYSROOT}/usr headers_install
        tar -xf {_upstream("musl")} --no-same-owner --strip-components=1
        ./configure --target={machine.triplet} --prefix=/usr --disable-shared
        {MAKE} install DESTDIR={SYSROOT}""")
    return _step("busybox", f"""
        tar -xf {_upstream("busybox")} --no-same-owner --strip-components=1
        {MAKE} {cross} defconfig
        sed -i -e 's/# CONFIG_STATIC is not set/CONFIG_STATIC=y/' \\
            -e 's/CONFIG_\\(TC\\|SHA.*_HWACCEL\\|MODPROBE_SMALL\\)=y/'\\
'# CONFIG_\\1 is not set/' .config
        yes '' | make {cross} oldconfig
        {MAKE} {cross}""") / "busybox"
