# SPDX-License-Identifier: GPL-2.0
"""Say on standard error which step is under way.

Each step gets one plain line. After animate(), a terminal also shows how long
the current step has taken.
"""

import os
import sys
import threading
import time

ERASE = "\r\033[K"

_lock = threading.RLock()
_animated = False
_step: tuple[str, float] | None = None


def _draw() -> None:
    with _lock:
        if _step:
            text, start = _step
            clock = f" ({time.monotonic() - start:.0f} s)"
            # A line that wraps could not be erased.
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            sys.stderr.write(ERASE + text[:width - len(clock) - 1] + clock)
            sys.stderr.flush()


def _tick() -> None:
    while True:
        time.sleep(0.5)
        _draw()


def animate() -> None:
    global _animated
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        _animated = True
        threading.Thread(target=_tick, daemon=True).start()


def finish() -> None:
    """Stop the clock. Call this before anything else is printed."""
    global _step
    with _lock:
        if _step:
            _draw()
            _step = None
            sys.stderr.write("\n")


def step(text: str) -> None:
    global _step
    with _lock:
        finish()
        if _animated:
            _step = f"==> {text}", time.monotonic()
            _draw()
        else:
            sys.stderr.write(f"==> {text}\n")
            sys.stderr.flush()


def notice(text: str) -> None:
    """Print a message as the command itself does."""
    finish()
    print(f"stackhog: {text}", file=sys.stderr, flush=True)
