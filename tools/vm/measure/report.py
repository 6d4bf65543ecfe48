# SPDX-License-Identifier: GPL-2.0
"""Turn what a guest sent into the report, with the host's stackhog command.

The debug information is read here because it is large, and a guest is slow.
"""

import json
import subprocess
from pathlib import Path
from typing import Any, Collection

from .. import host, progress
from ..guests.initramfs import module_name
from ..kernels.kernel import Kernel
from .project import Projects
from .request import Request

Trace = dict[str, Any]


def rename_files(node: Any, projects: Projects, module: str = "") -> None:
    """Give every source file in a saved trace the user's name for it."""
    if isinstance(node, dict):
        module = node.get("module") or module
        if isinstance(node.get("file"), str):
            node["file"] = projects.source_file(module, node["file"])
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        rename_files(child, projects, module)


def focus(trace: Trace, own: Collection[str], hung: bool) -> None:
    """Leave out of a kernel log's stacks those that would hide the cause."""
    stacks = trace.get("oopses", [])
    if not stacks or any(stack["overflow"] for stack in stacks):
        return
    # An overflow can show as any kind of oops, so a deep record stays.
    trace["records"] = [record for record in trace["records"]
                        if 2 * record["depth"] >= (record["stack_size"] or 0)]
    # A hang prints the stacks of idle CPUs and of the watchdog too.
    ours = {stack["number"] for stack in stacks
            for frame in [*stack["frames"], stack.get("pc") or {}]
            if frame.get("module") in own}
    if hung and ours:
        trace["oopses"] = [stack for stack in stacks
                           if stack["number"] in ours]


class Reporter:
    def __init__(self, stackhog: Path, request: Request, projects: Projects,
                 kernel: Kernel) -> None:
        self.stackhog = stackhog
        self.request = request
        self.projects = projects
        self.kernel = kernel
        self.remarks: list[str] = []    # what `report` said on stderr

    def _read(self, text: bytes, is_log: bool = False) -> Trace | None:
        """Read a trace or a log, and add source lines and variables."""
        own = [module.file.parent for module in self.projects.modules
               if module_name(module.file).encode() in text][:1]
        paths = [*own, *self.request.debuginfo]
        if (self.kernel.build / "vmlinux").exists():
            paths.append(self.kernel.build)
        elif is_log and self.kernel.modules:
            # An oops has no sizes, but even a stripped module gives them.
            paths.append(self.kernel.modules)
        done = subprocess.run(
            [self.stackhog, "report", "--format=json",
             *(f"--debuginfo={path}" for path in paths), "-"],
            input=text, capture_output=True)
        # Remarks about paths that the user did not give would only puzzle.
        if (self.request.debuginfo and done.stdout) or not (done.stdout
                                                            or is_log):
            for line in done.stderr.decode(errors="replace").splitlines():
                progress.notice(line.removeprefix("stackhog: "))
        if not done.stdout:
            return None
        trace: Trace = json.loads(done.stdout)
        rename_files(trace, self.projects)
        return trace

    def _deliver(self, trace: Trace, options: list[str]) -> bool:
        """Print and save the report, and return whether that worked."""
        trace["command"] = [word.encode(errors="surrogateescape").decode(
            errors="backslashreplace") for word in self.request.command]
        progress.finish()
        done = subprocess.run([self.stackhog, "report", *options, "-"],
                              input=json.dumps(trace).encode(),
                              stderr=subprocess.PIPE)
        self.remarks = done.stderr.decode(errors="replace").splitlines()
        return done.returncode in (0, 1, 3)

    def result(self, saved: bytes) -> bool:
        trace = self._read(saved)
        if trace is None:
            raise host.Error("cannot read the result of the guest")
        return self._deliver(trace, self.request.for_report)

    def crash(self, log: str, failure: str, hung: bool) -> None:
        """Explain the kernel's log. What is saved can pass no later gate."""
        trace = self._read(self.projects.own_names(log).encode(
            errors="replace"), is_log=True) or {"version": 1, "records": []}
        focus(trace, [module_name(module.file)
                      for module in self.projects.modules], hung)
        trace |= {"kernel": self.kernel.release, "failure": failure,
                  "blind": ["the guest died before the run was over"]}
        self._deliver(trace, [word for word in self.request.for_report
                              if "budget=" not in word.partition("/")[0]])
