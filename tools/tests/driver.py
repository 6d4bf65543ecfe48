# SPDX-License-Identifier: GPL-2.0
"""A made-up driver, and what the module would show after a run of it."""
from helpers import table

Rows = list[tuple[int, str]]

# Outermost first. Only the innermost function's size is never measured.
WAYS: dict[str, Rows] = {
    "deep": [(64, "drv_ioctl [drv]"), (400, "drv_format [drv]"),
             (200, "drv_alloc [drv]"), (96, "kmalloc"), (8, "should_fail")],
    "shallow": [(32, "drv_read [drv]"), (48, "drv_copy [drv]"),
                (8, "mutex_lock")],
    "leaf": [(24, "drv_show [drv]"), (80, "drv_print [drv]")],
}
SLEEP: Rows = [(40, "schedule"), (900, "load_balance"), (8, "idle_cpu")]


def total(rows: Rows) -> int:
    return sum(size for size, _ in rows)


def name_of(row: tuple[int, str]) -> str:
    return row[1].split()[0]


def stack(rows: Rows, offset: int, **trailer: object) -> str:
    callers = [(176, "entry_SYSCALL_64"), (48 + offset, "do_syscall_64"),
               (64, "vfs_call")]
    return table(reversed(callers + rows), comm="test", pid=9, stack="task",
                 stack_size=16384, sizes="exact", **trailer)


def path(rows: Rows, offset: int) -> str:
    own = [row for row in rows if "[drv]" in row[1]]
    if own == rows:
        # No hook sees the frame of a function that calls nothing traced.
        rows = [*rows[:-1], (8, rows[-1][1])]
    trailer = {"from": name_of(rows[0]), "from_module": "drv",
               "from_bytes": total(rows), "reach": total(own),
               "reach_function": name_of(own[-1])}
    return stack(rows, offset, **trailer)


def files(offset: int = 0, lucky: str = "", **changed: Rows) -> dict[str, str]:
    """The way in called `lucky` happens to sleep. One without rows is idle."""
    steady = {key: rows for key, rows in (WAYS | changed).items() if rows}
    full = [rows + SLEEP * (key == lucky) for key, rows in steady.items()]
    deepest = stack(max(full, key=total), offset) if full else table([])
    return {
        "stack_trace": deepest, "hogs": deepest,
        "paths": "\n".join(path(rows, offset // 2) for rows in full),
        "steady_paths": "\n".join(path(rows, offset // 4)
                                  for rows in steady.values()),
        "functions": "".join(
            f"{total(rows[:i + 1])} {size} {name} from {name_of(rows[0])}\n"
            for rows in steady.values()
            for i, (size, name) in enumerate(rows) if "[drv]" in name)}


def grown(way: str, row: int, growth: int) -> Rows:
    return [(size + growth * (i == row), name)
            for i, (size, name) in enumerate(WAYS[way])]
