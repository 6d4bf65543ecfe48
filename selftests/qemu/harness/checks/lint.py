# SPDX-License-Identifier: GPL-2.0
"""The part of `lint` that runs the kernel's checkpatch and sparse."""

import re

from vm import host
from vm.debian import buildroot
from vm.kernels import built
from vm.kernels.build import Builder, build_folder, kernel_of, objects_of
from vm.targets import Target

from ..running import products, suite

# The rule against version checks is for code in the kernel's tree, and tools/
# defines the attribute macros that checkpatch would have it use.
IGNORED = ["LINUX_VERSION_CODE", "CONSTANT_COMPARISON",
           "PREFER_DEFINED_ATTRIBUTE_MACRO"]
# The test modules define whole functions by macro, and one yields on purpose.
IGNORED_IN = {"module": IGNORED, "arch": IGNORED, "tools": IGNORED,
              "selftests": [*IGNORED, "COMPLEX_MACRO",
                            "MACRO_WITH_FLOW_CONTROL", "YIELD"]}


def checkpatch(folder: str) -> suite.Tally:
    tree = built.linux("scripts/checkpatch.pl", "scripts/spelling.txt",
                       "scripts/const_structs.checkpatch")
    host.require({"/usr/share/perl5": "perl"})
    files = [path for path in sorted((host.REPO / folder).rglob("*.[chS]"))
             if not path.name.endswith(".mod.c")]
    host.run(["perl", tree / "scripts/checkpatch.pl", "--no-tree", "--terse",
              "--quiet", "--no-summary", "--show-types",
              f"--ignore={','.join(IGNORED_IN[folder])}",
              "--file", *(path.relative_to(host.REPO) for path in files)],
             cwd=host.REPO)
    return suite.Tally(passed=1)


def sparse(target: Target) -> suite.Tally:
    kernel = kernel_of(target)
    buildroot.install(["sparse"])
    folder = build_folder(kernel)
    with host.locked(folder):
        builder = Builder(kernel, folder, ["C=2"], strict=True)
        module = builder.stackhog()
        products.test_modules(builder)
        log = (folder / "stackhog.log").read_text()
        files = [path.with_suffix(".c") for path in objects_of(module)]
        missed = [str(file) for file in files
                  if (module.parent / file).exists() and not re.search(
                      rf"CHECK .*\b{re.escape(str(file))}$", log, re.M)]
    tally = suite.Tally()
    tally.check(files and not missed,
                f"sparse read every source: it missed {' '.join(missed)}")
    return tally
