# SPDX-License-Identifier: GPL-2.0
"""`demo` and `measure`: run some work in a guest, and print its stacks."""

import shlex
from pathlib import Path
from typing import Sequence

from vm import host
from vm.build import Builder, build_folder, kernel_of
from vm.guest import Guest
from vm.initramfs import dependencies
from vm.kernel import Kernel, Toolchain
from vm.targets import Target

from . import suite

HOG = "/sys/kernel/debug/stackhog"


def demo(target: Target) -> int:
    guest = suite.prepare(target)
    host.say(f"{target.name}: booting")
    guest.run("exec /stackhog/selftests/demo.sh\n",
              suite.log_of(target, "demo"), on_line=print).require_success()
    return 0


def _own_kernel(target: Target, image: Path, build: Path) -> Kernel:
    if not image.is_file():
        raise host.Error(f"{image} is not a kernel image")
    if not ((build / ".config").is_file()
            and (build / "Module.symvers").is_file()):
        raise host.Error(f"{build} is not the folder of a kernel that has "
                         "been built with its modules")
    clang = "CONFIG_CC_IS_CLANG=y" in (build / ".config").read_text(
        errors="replace")
    # With O=, the sources are elsewhere.
    folders = {build, (build / "source").resolve()}
    return Kernel("own", Toolchain(target.machine, clang), image, build, build,
                  tuple(path for path in folders if path.is_dir()))


def measure(target: Target, command: str, image: Path | None,
            build: Path | None, source: Path | None, modules: Sequence[str],
            files: Sequence[Path], parameters: str) -> int:
    if (image is None) != (build is None):
        raise host.Error("a kernel of your own needs both KERNEL and KDIR")
    if source and not any((source / name).is_file()
                          for name in ("Kbuild", "Makefile")):
        raise host.Error(f"{source} has no Kbuild or Makefile")
    for path in files:
        if not path.is_file():
            raise host.Error(f"{path} is not a file")
    kernel = (_own_kernel(target, image.resolve(), build.resolve())
              if image and build else kernel_of(target))

    guest = Guest(kernel)
    folder = build_folder(kernel)
    with host.locked(folder):
        host.say(f"{target.name}: building the modules")
        if image:
            host.fresh(folder)
        builder = Builder(kernel, folder)
        guest.files.add_file("stackhog.ko", builder.stackhog())
        own = builder.foreign(source) if source else []
        guest.files.add_files("work", [*own, *files])
        needed = [*modules, *(name for module in own
                              for name in dependencies(module.read_bytes()))]
    if kernel.modules:
        guest.files.add_modules([kernel.modules], needed)

    host.say(f"{target.name}: booting")
    outcome = guest.run(f"""
        for name in {shlex.join(needed)}; do modprobe -q "$name"; done
        insmod /stackhog.ko {shlex.join(parameters.split())} || exit
        mkdir -p /work && cd /work
        sh -c {shlex.quote(command)}
        status=$?
        echo 0 >{HOG}/enabled
        for file in stack_trace irq_stack_trace; do
            printf '\\n# cat %s\\n' $file
            cat {HOG}/$file
        done
        exit $status
        """, suite.log_of(target, "measure"), on_line=print)
    if outcome.trouble or outcome.status:
        why = outcome.trouble or f"the guest exited with {outcome.status}"
        raise host.Error(f"{why}; the console log is {outcome.log}")
    return 0
