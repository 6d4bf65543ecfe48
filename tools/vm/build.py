# SPDX-License-Identifier: GPL-2.0
"""Build stackhog and other modules for a target, outside the source tree."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from . import buildroot, built, host, sources, stock
from .kernel import Kernel
from .targets import Stock, Target

# The tests read no debug information, which takes long to make and to load.
STRICT = ["W=1", "CONFIG_DEBUG_INFO=", "CONFIG_DEBUG_INFO_BTF_MODULES="]
# Mismatches that come of building with another compiler than the kernel's.
HARMLESS = re.compile("compiler differs|pahole version differs")


def kernel_of(target: Target) -> Kernel:
    if isinstance(target.kernel, Stock):
        return stock.get(target.machine, target.kernel)
    return built.get(target.name, target.machine, target.kernel)


def build_folder(kernel: Kernel, variant: Sequence[str] = ()) -> Path:
    return host.WORK / "build" / re.sub(
        r"[^\w.-]", "_", "-".join([kernel.name, *variant]))


def objects_of(module: Path) -> list[Path]:
    """The objects that kbuild linked into a module, from its folder."""
    folder = module.parent
    return [(folder / word).relative_to(folder)
            for word in module.with_suffix(".mod").read_text().split()
            if word.endswith(".o")]


@dataclass(frozen=True)
class Builder:
    """Builds for one kernel, in one folder of the cache."""

    kernel: Kernel
    folder: Path
    variables: Sequence[str] = ()
    strict: bool = False        # W=1, and any warning is an error

    def make(self, name: str, files: Mapping[str, Path],
             edit: sources.Edit | None = None, wrapper: bool = False) -> Path:
        folder = self.folder / name
        # With `wrapper`, the folder has a Makefile that calls kbuild itself.
        words = [f"KDIR={self.kernel.build}"] if wrapper else [
            "-C", str(self.kernel.build), f"M={folder}", "modules"]
        words += [*self.variables, *(STRICT if self.strict else [])]
        sources.mirror(files, folder, edit)
        output = self.kernel.make(folder, *words,
                                  log=self.folder / f"{name}.log")
        warnings = [line for line in output.splitlines()
                    if re.search(r"\b(warning|error):", line, re.I)
                    and not HARMLESS.search(line)
                    and not line.startswith("/usr/src/")]
        if warnings and self.strict:
            # Otherwise the next run would find nothing to compile, and pass.
            host.fresh(folder)
            raise host.Error("\n".join(warnings))
        for module in folder.glob("*.ko"):
            self._sign(module)
        return folder

    def _sign(self, module: Path) -> None:
        """Sign a module, if its kernel was built here and has a key."""
        build = self.kernel.build
        if (build.is_relative_to(host.CACHE)
                and (build / "certs/signing_key.pem").exists()
                and not module.read_bytes().endswith(b"appended~\n")):
            buildroot.run(["scripts/sign-file", "sha256",
                           "certs/signing_key.pem", "certs/signing_key.x509",
                           module], cwd=build)

    def stackhog(self, edit: sources.Edit | None = None) -> Path:
        files = sources.listing(host.REPO, *sources.PARTS["module_sources"])
        return self.make("stackhog", files, edit) / "stackhog.ko"

    def foreign(self, source: Path) -> list[Path]:
        """A user's own module, from a folder with a Kbuild or Makefile."""
        host.fresh(self.folder / "foreign")
        folder = self.make("foreign", sources.listing(source, "."))
        return sorted(folder.rglob("*.ko"))
