# SPDX-License-Identifier: GPL-2.0
"""A kernel that the user has built."""

import hashlib
from pathlib import Path

from .. import host
from ..targets import Machine
from .built import options_in
from .kernel import Kernel, Toolchain

# What stackhog and the guest cannot do without.
NEEDED = ["MODULES", "FUNCTION_TRACER", "DEBUG_FS", "BLK_DEV_INITRD",
          "DEVTMPFS", "PROC_FS", "SYSFS", "BINFMT_ELF", "BINFMT_SCRIPT"]
# The target whose machine boots a kernel that has this option.
TARGET_OF = {"CONFIG_X86_64": "x86_64", "CONFIG_ARM64": "arm64",
             "CONFIG_RISCV": "riscv64", "CONFIG_PPC64": "ppc64le",
             "CONFIG_ARM": "armhf", "CONFIG_MICROBLAZE": "microblaze",
             "CONFIG_X86_32": "i386", "CONFIG_S390": "s390x"}


def _config(build: Path) -> dict[str, str]:
    if not all((build / name).is_file()
               for name in (".config", "Module.symvers")):
        raise host.Error(f"{build} is not the folder of a kernel that has "
                         "been built with its modules")
    return options_in((build / ".config").read_text(errors="replace"))


def target_of(build: Path) -> str:
    config = _config(build)
    for option, target in TARGET_OF.items():
        if config.get(option):
            return target
    raise host.Error(f"no target has the architecture of {build}/.config")


def get(machine: Machine, image: Path, build: Path) -> Kernel:
    if not image.is_file():
        raise host.Error(f"{image} is not a kernel image")
    config = _config(build)
    missing = [f"CONFIG_{name}" for name in NEEDED
               if config.get(f"CONFIG_{name}") != "y"]
    if missing:
        raise host.Error(f"{build}/.config lacks {', '.join(missing)}")
    build = build.resolve()
    # With O=, the sources are elsewhere.
    folders = {build, (build / "source").resolve()}
    return Kernel(
        f"own-{hashlib.sha256(bytes(build)).hexdigest()[:8]}",
        Toolchain(machine, bool(config.get("CONFIG_CC_IS_CLANG"))),
        image.resolve(), build, build,
        tuple(path for path in folders if path.is_dir()))
