# SPDX-License-Identifier: GPL-2.0
"""The cache's copy of the sources follows the checkout."""

import os

from vm import host, sources

from .scratch import ScratchCase


class Mirror(ScratchCase):
    def setUp(self) -> None:
        super().setUp()
        self.checkout = self.scratch / "checkout"
        self.copy = self.scratch / "copy"
        for name in "Kbuild", "module/a.c", "module/a.h":
            self.write(f"checkout/{name}", name)

    def mirror(self, edit: sources.Edit | None = None) -> list[str]:
        """Bring the copy up to date, and list it."""
        sources.mirror(sources.listing(self.checkout, "Kbuild", "module"),
                       self.copy, edit)
        return sorted(str(path.relative_to(self.copy))
                      for path in self.copy.rglob("[!.]*") if path.is_file())

    def test_a_moved_header_leaves_no_copy(self) -> None:
        self.mirror()
        (self.checkout / "module/a.h").unlink()
        self.write("checkout/module/base/a.h")
        self.assertEqual(self.mirror(),
                         ["Kbuild", "module/a.c", "module/base/a.h"])

    def test_products_go_with_their_source(self) -> None:
        self.mirror()
        for name in "module/a.o", "module/a.su", "a.ko":
            self.write(f"copy/{name}")
        (self.checkout / "module/a.c").unlink()
        self.assertEqual(self.mirror(), ["Kbuild", "module/a.h"])

    def test_a_folder_of_unknown_contents_starts_afresh(self) -> None:
        self.write("copy/module/old.h")
        self.assertNotIn("module/old.h", self.mirror())

    def test_what_has_not_changed_is_left_alone(self) -> None:
        self.mirror()
        self.write("copy/module/a.o")
        os.utime(self.copy / "module/a.c", (1, 1))
        self.write("checkout/module/b.c")
        self.assertIn("module/a.o", self.mirror())
        self.assertEqual((self.copy / "module/a.c").stat().st_mtime, 1)

    def test_a_change_is_copied_whatever_its_time(self) -> None:
        self.mirror()
        os.utime(self.write("checkout/module/a.c", "new"), (1, 1))
        self.mirror()
        self.assertEqual((self.copy / "module/a.c").read_text(), "new")
        self.assertGreater((self.copy / "module/a.c").stat().st_mtime, 1)

    def test_products_in_the_checkout_are_not_copied(self) -> None:
        for name in "a.o", ".a.o.cmd", "a.mod.c", ".tmp/b.c":
            self.write(f"checkout/module/{name}")
        self.assertEqual(self.mirror(), ["Kbuild", "module/a.c", "module/a.h"])

    def test_an_edit_changes_the_copy_alone(self) -> None:
        self.mirror(sources.Edit("test", "module/a.h", "a.h", "edited"))
        self.assertEqual([(root / "module/a.h").read_text()
                          for root in (self.checkout, self.copy)],
                         ["module/a.h", "module/edited"])

    def test_an_edit_must_find_its_text_once(self) -> None:
        self.write("checkout/module/a.h", "twice twice")
        for file, old in (("module/a.h", "absent"), ("module/a.h", "twice"),
                          ("module/b.h", "twice")):
            with self.assertRaisesRegex(host.Error, file):
                self.mirror(sources.Edit("test", file, old, "new"))

    def test_a_missing_source_is_explained(self) -> None:
        (self.checkout / "Kbuild").unlink()
        with self.assertRaisesRegex(host.Error, "Kbuild"):
            self.mirror()
