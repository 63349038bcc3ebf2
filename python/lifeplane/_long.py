"""What long runs and searches share: their checkpoint, time limit and progress."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator

from ._errors import InputError
from ._values import Path


def checkpoint_of(path: Path | None, every: float, resume: bool) -> tuple[Path, float, bool] | None:
    if path is None and resume:
        raise InputError("there is no checkpoint to resume from")
    if str(path) == "-":
        raise InputError("a checkpoint needs a file")
    return None if path is None else (path, every, bool(resume))


def seconds(time_limit: float | None) -> float:
    if time_limit is not None and not time_limit >= 0:
        raise InputError("time_limit must be at least 0")
    return math.inf if time_limit is None else time_limit


@contextlib.contextmanager
def status_line(progress: object) -> Iterator[Callable[[str], None]]:
    """Draws on standard error if `progress` is true, or unset on a terminal or in a notebook."""
    if progress is None:
        progress = bool(sys.stderr) and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    due, width = time.monotonic() + 0.5, 0

    def draw(text: str) -> None:
        nonlocal width
        if progress and time.monotonic() > due:
            width = max(width, len(text))
            print(f"\r{text:{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if width:
            print(file=sys.stderr)
