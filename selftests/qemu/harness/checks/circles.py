# SPDX-License-Identifier: GPL-2.0
"""Find files or folders that use each other in a circle, by their symbols."""

from collections import defaultdict, deque
from pathlib import PurePosixPath
from typing import Iterator, Mapping

# graph[user][provider] holds the provider's symbols that the user refers to.
Graph = Mapping[str, Mapping[str, set[str]]]

NM_OPTIONS = ["--print-file-name", "--portability", "--extern-only"]
UNDEFINED, WEAK = ("U", "v", "w"), ("V", "W")
SYMBOLS_SHOWN = 6


def among_files(listing: str) -> Graph:
    """Read what nm prints with NM_OPTIONS.

    As for the linker, a weak definition counts only if there is no other.
    """
    providers: dict[str, str] = {}
    uses = []
    for line in listing.splitlines():
        file, _, rest = line.partition(": ")
        words = rest.split()
        if len(words) < 2 or len(words[1]) != 1:
            continue            # a remark, such as "no symbols"
        symbol, kind = words[:2]
        if kind in UNDEFINED:
            uses.append((file, symbol))
        elif kind not in WEAK or symbol not in providers:
            providers[symbol] = file
    graph: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for file, symbol in uses:
        if symbol in providers:
            graph[file].setdefault(providers[symbol], set()).add(symbol)
    return dict(graph)


def among_folders(files: Graph) -> Graph:
    """Each directory is a folder of its own, even if it is inside another."""
    graph: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for user, providers in files.items():
        for provider, symbols in providers.items():
            here, there = (f"{PurePosixPath(file).parent}/"
                           for file in (user, provider))
            if here != there:
                graph[here].setdefault(there, set()).update(symbols)
    return dict(graph)


def _shortest_circle(graph: Graph, start: str) -> list[str]:
    """The shortest path from `start` back to it, or an empty one."""
    paths, seen = deque([[start]]), set()
    while paths:
        path = paths.popleft()
        for step in sorted(graph.get(path[-1], {})):
            if step == start:
                return [*path, start]
            if step not in seen:
                seen.add(step)
                paths.append([*path, step])
    return []


def find(graph: Graph) -> Iterator[list[str]]:
    """Enough circles, the shortest first, to show each node that is on one."""
    shown: set[str] = set()
    for circle in sorted((_shortest_circle(graph, node)
                          for node in sorted(graph)), key=len):
        if not shown.issuperset(circle):
            shown.update(circle)
            yield circle


def describe(graph: Graph) -> list[str]:
    """Each circle, and beneath it the symbols that make each of its steps."""
    lines = []
    for circle in find(graph):
        lines.append(" -> ".join(circle))
        for user, provider in zip(circle, circle[1:]):
            symbols = sorted(graph[user][provider])
            more = len(symbols) - SYMBOLS_SHOWN
            lines.append(f"  {user} uses {', '.join(symbols[:SYMBOLS_SHOWN])}"
                         f"{f' and {more} more' if more > 0 else ''} "
                         f"of {provider}")
    return lines
