# SPDX-License-Identifier: GPL-2.0
"""The guest's whole file system, written as a cpio archive without root."""

import gzip
import lzma
import re
import stat
from pathlib import Path, PurePosixPath
from typing import Iterable

from . import host

CONSOLE = (5, 1)


def _module_name(path: Path) -> str:
    return path.name.split(".ko")[0].replace("-", "_")


def _read_module(path: Path) -> bytes:
    if path.suffix == ".xz":
        return lzma.decompress(path.read_bytes())
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes())
    if path.suffix != ".ko":
        raise host.Error(f"{path}: only .ko, .ko.xz and .ko.gz can be read")
    return path.read_bytes()


def _modinfo(code: bytes, key: str) -> list[str]:
    return [value.decode() for value in re.findall(
        rb"(?<![\w.])" + key.encode() + rb"=([ -~]*)\0", code)]


def dependencies(code: bytes) -> list[str]:
    return [name.replace("-", "_") for names in _modinfo(code, "depends")
            for name in names.split(",") if name]


class Initramfs:
    def __init__(self) -> None:
        self.entries: dict[str, tuple[int, bytes]] = {}
        self._add("dev/console", stat.S_IFCHR | 0o600)

    def _add(self, name: str, mode: int, data: bytes = b"") -> None:
        path = PurePosixPath(name.lstrip("/"))
        for parent in reversed(path.parents[:-1]):
            self.entries.setdefault(str(parent), (stat.S_IFDIR | 0o755, b""))
        self.entries[str(path)] = (mode, data)

    def add_text(self, name: str, text: str) -> None:
        self._add(name, stat.S_IFREG | 0o755, text.encode())

    def add_file(self, name: str, source: Path) -> None:
        self._add(name, stat.S_IFREG | 0o755, source.read_bytes())

    def add_files(self, folder: str, sources: Iterable[Path]) -> None:
        for source in sources:
            self.add_file(f"{folder}/{source.name}", source)

    def add_program(self, name: str, source: Path) -> None:
        """Add a program of the host's, with its shared libraries."""
        self.add_file(name, source)
        for library in re.findall(r"(/\S+) \(0x", host.run(["ldd", source])):
            self.add_file(library, Path(library))

    def add_modules(self, trees: Iterable[Path], names: Iterable[str]) -> None:
        """Add modules and those they need, for modprobe.

        A name that is in none of the `trees` is taken to be built in.
        """
        index = {_module_name(path): path
                 for tree in trees for path in tree.rglob("*.ko*")
                 if re.search(r"\.ko(\.\w\w\w?)?$", path.name)
                 and not path.name.startswith(".")}
        needs: dict[str, list[str]] = {}
        aliases: list[str] = []

        def add(name: str) -> list[str]:
            if name not in index:
                return []
            if name not in needs:
                code = _read_module(index[name])
                self._add(f"modules/{name}.ko", stat.S_IFREG | 0o644, code)
                aliases.extend(f"alias {alias} {name}\n"
                               for alias in _modinfo(code, "alias"))
                found = [module for other in dependencies(code)
                         for module in add(other)]
                # modprobe loads these from the right.
                needs[name] = list(dict.fromkeys(reversed(found)))[::-1]
            return [f"{name}.ko", *needs[name]]

        for name in names:
            add(name.replace("-", "_"))
        self.add_text("modules/modules.alias", "".join(aliases))
        self.add_text("modules/modules.dep", "".join(
            f"{name}.ko: {' '.join(others)}\n"
            for name, others in needs.items()))

    def write(self, path: Path) -> None:
        with path.open("wb") as out:
            entries = [*self.entries.items(), ("TRAILER!!!", (0, b""))]
            for inode, (name, (mode, data)) in enumerate(entries, 1):
                encoded = name.encode() + b"\0"
                device = CONSOLE if stat.S_ISCHR(mode) else (0, 0)
                fields = (inode, mode, 0, 0, 1, 0, len(data), 0, 0, *device,
                          len(encoded), 0)
                out.write(b"070701" + b"%08x" * len(fields) % fields)
                for part in encoded, data:
                    out.write(part)
                    out.write(b"\0" * (-out.tell() % 4))
