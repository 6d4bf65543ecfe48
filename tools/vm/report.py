# SPDX-License-Identifier: GPL-2.0
"""Turn what a guest sent into the report, with the host's stackhog command.

The debug information is read here because it is large, and a guest is slow.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from . import host, progress
from .initramfs import module_name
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


class Reporter:
    def __init__(self, stackhog: Path, request: Request, projects: Projects,
                 kernel_files: Path | None) -> None:
        self.stackhog = stackhog
        self.request = request
        self.projects = projects
        self.kernel_files = kernel_files
        self.remarks: list[str] = []    # what `report` said on stderr

    def _read(self, text: bytes, quiet: bool = False) -> Trace | None:
        """Read a trace or a log, and add source lines and variables."""
        own = [module.file.parent for module in self.projects.modules
               if module_name(module.file).encode() in text][:1]
        paths = [*own, *self.request.debuginfo,
                 *([self.kernel_files] if self.kernel_files else [])]
        done = subprocess.run(
            [self.stackhog, "report", "--format=json",
             *(f"--debuginfo={path}" for path in paths), "-"],
            input=text, capture_output=True)
        # Remarks about paths that the user did not give would only puzzle.
        if (self.request.debuginfo and done.stdout) or not (done.stdout
                                                            or quiet):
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

    def crash(self, log: str, release: str, failure: str) -> None:
        """Explain the kernel's log. What is saved can pass no later gate."""
        trace = self._read(self.projects.own_names(log).encode(
            errors="replace"), quiet=True) or {"version": 1, "records": []}
        trace |= {"kernel": release, "failure": failure,
                  "blind": ["the guest died before the run was over"]}
        self._deliver(trace, [word for word in self.request.for_report
                              if "budget=" not in word.partition("/")[0]])
