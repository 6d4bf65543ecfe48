# SPDX-License-Identifier: GPL-2.0
"""Circles are found among real objects, and folders are held to a size."""

from pathlib import Path

from vm import host
from vm.kernels import build

from harness.checks import circles, layout
from .scratch import ScratchCase


class Circles(ScratchCase):
    def graph(self, *files: tuple[str, str]) -> circles.Graph:
        """Compile each text into the object of that name, and read them."""
        for name, text in files:
            self.write(f"{name}.c", text)
            host.run(["cc", "-c", f"{name}.c", "-o", f"{name}.o"],
                     self.scratch)
        return circles.among_files(host.run(
            ["nm", *circles.NM_OPTIONS, *(f"{name}.o" for name, _ in files)],
            self.scratch))

    def test_layers_are_no_circle(self) -> None:
        graph = self.graph(
            ("top/a", "int b(void), c(void); int a(void) {return b() + c();}"),
            ("low/b", "int c(void); int b(void) { return c(); }"),
            ("low/c", "int libc(void); int c(void) { return libc(); }"),
            ("low/empty", ""))
        self.assertEqual(circles.among_folders(graph),
                         {"top/": {"low/": {"b", "c"}}})
        self.assertEqual(circles.describe(graph), [])

    def test_a_circle_is_shown_with_its_functions_and_data(self) -> None:
        self.assertEqual(circles.describe(self.graph(
            ("a", "int count, b(void); int a(void) { return b(); }"),
            ("b", "int c(void); int b(void) { return c(); }"),
            ("c", "extern int count; int c(void) { return count; }"))),
            ["a.o -> b.o -> c.o -> a.o", "  a.o uses b of b.o",
             "  b.o uses c of c.o", "  c.o uses count of a.o"])

    def test_folders_can_have_a_circle_that_files_do_not(self) -> None:
        graph = self.graph(
            ("top/a", "int b(void); int a(void) { return b(); }"),
            ("top/inner/b", "int c(void); int b(void) { return c(); }"),
            ("top/c", "int c(void) { return 0; }"))
        self.assertEqual(list(circles.find(graph)), [])
        self.assertEqual(list(circles.find(circles.among_folders(graph))),
                         [["top/", "top/inner/", "top/"]])

    def test_a_weak_definition_gives_way(self) -> None:
        user = "user", "int f(void); int g(void) { return f(); }"
        weak = "weak", "__attribute__((weak)) int f(void) { return 0; }"
        strong = "strong", "int f(void) { return 1; }"
        self.assertEqual(list(self.graph(user, weak)["user.o"]), ["weak.o"])
        for others in (weak, strong), (strong, weak):
            self.assertEqual(list(self.graph(user, *others)["user.o"]),
                             ["strong.o"])

    def test_a_modules_objects_are_those_that_kbuild_linked(self) -> None:
        at = self.scratch
        # Linux 5.10 adds a line of symbols, and 7.3 has relative paths.
        for text in (f"{at}/module/a.o {at}/arch/x/b.o\nprintk\n",
                     "./module/a.o\n./arch/x/b.o\n"):
            self.write("stackhog.mod", text)
            self.assertEqual(build.objects_of(at / "stackhog.ko"),
                             [Path("module/a.o"), Path("arch/x/b.o")])

    def test_a_folder_may_not_be_crowded(self) -> None:
        for name in "arch/a.c", "tools/a.c", "module/deep/a.h", "module/a.c":
            self.write(name)
        for number in range(layout.MOST_SOURCES):
            self.write(f"module/deep/{number}.c")
        self.assertEqual(layout.crowded_folders(self.scratch), [])
        self.write("module/deep/entry.S")
        self.assertEqual(layout.crowded_folders(self.scratch),
                         [f"module/deep/ has {layout.MOST_SOURCES + 1}"])
