# SPDX-License-Identifier: GPL-2.0
"""`demo` and `measure`: run some work in a guest, and print its stacks."""

import shlex
from pathlib import Path
from typing import Sequence

from vm import host
from vm.kernels import own_kernel
from vm.kernels.build import build_folder, kernel_of
from vm.measure.project import Projects
from vm.measure.workspace import Workspace, working_files
from vm.targets import Target

from ..running import suite

HOG = "/sys/kernel/debug/stackhog"


def demo(target: Target) -> int:
    guest = suite.with_swap(suite.prepare(target))
    host.say(f"{target.name}: booting")
    guest.run("exec /stackhog/selftests/demo.sh\n",
              suite.log_of(target, "demo"), on_line=print,
              arguments=suite.LITTLE_MEMORY if target.machine.userland else ""
              ).require_success()
    return 0


def measure(target: Target, command: str, image: Path | None,
            build: Path | None, source: Path | None, modules: Sequence[str],
            files: Sequence[Path], parameters: str) -> int:
    if (image is None) != (build is None):
        raise host.Error("a kernel of your own needs both KERNEL and KDIR")
    projects = Projects([source] if source else [])
    working_files(files)
    kernel = (own_kernel.get(target.machine, image, build)
              if image and build else kernel_of(target))
    scratch = build_folder(kernel, ["measure"])
    with host.locked(scratch):
        workspace = Workspace(kernel, projects, scratch, modules, files,
                              lenient=True)

    host.say(f"{target.name}: booting")
    outcome = workspace.guest.run(f"""
        {workspace.loading}
        insmod /stackhog.ko {shlex.join(parameters.split())} || exit
        cd /work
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
