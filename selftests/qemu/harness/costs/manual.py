# SPDX-License-Identifier: GPL-2.0
"""Read the figures in the manual's tables, by target or by case.

The tables are reStructuredText's simple ones. A column's title is all of the
headings above it, from the top: "Callback added".
"""

import re
from dataclasses import dataclass
from typing import Iterator

from vm import host
from vm.targets import Stock, Target

BORDER = re.compile(r"=+( +=+)+")
UNDERLINE = re.compile(r"-+( +-+)*")
NUMBER = re.compile(r"(\d[\d,]*(?:\.(\d+))?) ?(k|MB|%|)")
UNITS = {"": 1, "%": 1, "k": 10**3, "MB": 10**6}
# The row of the targets that have none of their own.
OTHERS = "any other"
# The manual's names for the architectures, by kbuild's.
ARCHITECTURES = {"x86": "x86-64", "arm64": "arm64", "riscv": "riscv64",
                 "powerpc": "ppc64le", "arm": "armhf", "i386": "i386",
                 "s390": "s390x", "microblaze": "MicroBlaze"}

Row = dict[str, str]


@dataclass(frozen=True)
class Figure:
    text: str
    value: float
    rounding: float             # half a unit of its last digit


def _spans(line: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(r"\S+", line)]


def _titles(heading: list[str], columns: list[tuple[int, int]]) -> list[str]:
    words: list[list[str]] = [[] for _ in columns]
    for line, below in zip(heading, [*heading[1:], ""]):
        if UNDERLINE.fullmatch(line):
            continue
        # An underline makes one heading span several columns.
        for start, end in (_spans(below) if UNDERLINE.fullmatch(below)
                           else columns):
            for title, (left, _) in zip(words, columns):
                if start <= left < end:
                    title += line[start:end].replace("``", "").split()
    return [" ".join(word for word in title if word != "..")
            for title in words]


def _rows(page: str) -> Iterator[Row]:
    """The rows of all the tables that have a heading, by column title."""
    for block in page.split("\n\n"):
        lines = [line.rstrip() for line in block.strip("\n").splitlines()]
        borders = [number for number, line in enumerate(lines)
                   if BORDER.fullmatch(line)]
        if len(borders) != 3:
            continue
        top, middle, bottom = borders
        columns = _spans(lines[top])
        titles = _titles(lines[top + 1:middle], columns)
        for line in lines[middle + 1:bottom]:
            yield {title: line[start:end].strip()
                   for title, (start, end) in zip(titles, columns)}


def _is_of_architecture(label: str, target: Target) -> bool:
    """Whether a label such as "arm64 6.12 and 7.3" covers the target."""
    name, *series = label.replace(",", " ").split() or [""]
    return name == ARCHITECTURES.get(target.machine.kbuild) and (
        not series or (isinstance(target.kernel, Stock)
                       and target.kernel.series in series))


def _parse(text: str, column: str) -> Figure | None:
    if not text:
        return None
    found = NUMBER.fullmatch(text)
    if not found:
        raise host.Error(f'the manual has "{text}" under "{column}", which '
                         "is not a figure")
    unit = UNITS[found[3]]
    return Figure(text, float(found[1].replace(",", "")) * unit,
                  unit / 10**len(found[2] or "") / 2)


def _cells(page: str, first: str, column: str) -> Row:
    return {row[first]: row[column] for row in _rows(page)
            if first in row and column in row}


def figure(page: str, column: str, target: Target) -> Figure | None:
    """What the text of a page gives for a target, if it gives anything."""
    cells = _cells(page, "Target", column)
    labels = [f"``{target.name}``",
              *(label for label in cells
                if _is_of_architecture(label, target)), OTHERS]
    return _parse(next((cells[label] for label in labels if label in cells),
                       ""), column)


def case_figure(page: str, case: str, column: str) -> Figure | None:
    """The same in a table whose rows are cases."""
    return _parse(_cells(page, "Case", column).get(case, ""), column)
