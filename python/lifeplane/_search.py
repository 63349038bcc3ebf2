"""Searching soups, here or wherever an executor runs its tasks."""

import contextlib
import itertools
import os
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait

from . import _native
from ._census import Census
from ._long import checkpoint_of, status_line
from ._values import Path, count

# Some seconds of one core's work, beside which a scheduler's costs are small.
_LARGEST_CHUNK = 100_000

_spread: set[_native.Search] = set()


def _drop_locks() -> None:
    """An executor's forked workers may outlive this process, and must not keep its locks."""
    for search in _spread:
        search.close(saves=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_drop_locks)


def census(
    soups: int,
    *,
    seed: str | None = None,
    first: int = 0,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    threads: int | None = None,
    executor: Executor | None = None,
    chunk: int | None = None,
    in_flight: int = 256,
    progress: bool | Callable[[Census], object] | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float = 60,
    resume: bool = False,
) -> Census:
    """Counts what the soups with so many indices from `first` leave. Only they decide the result.

    Without a `seed`, one is picked. `threads` is by default every core, or with an `executor` one
    for each task. The executor gets tasks of `chunk` soups, no more than `in_flight` at a time.

    `progress` is called with the census so far. If it is `True`, or unset on a terminal or in a
    notebook, a line on standard error shows it.

    The census so far is saved to `checkpoint` every `checkpoint_every` seconds, and however the
    search ends. With `resume`, the search goes on from that file if it exists. It is locked
    against a second search meanwhile.
    """
    first = count("first", first)
    wanted = first, count("first + soups", first + count("soups", soups), bits=64)
    threads = count("threads", int(executor is not None) if threads is None else threads, bits=32)
    chunk = count("chunk", min(_LARGEST_CHUNK, soups // 256 + 500) if chunk is None else chunk, 1)
    in_flight = count("in_flight", in_flight, 1)
    saving = checkpoint_of(checkpoint, checkpoint_every, resume)
    search, has_warned = _native.Search(wanted, (seed, symmetry, rule), saving), False

    def report(inner: _native.Census) -> Census:
        nonlocal has_warned
        so_far = Census._of(inner)
        if not has_warned and inner.totals()[2]:
            has_warned = True
            warnings.warn(f"soups explode under {so_far.rule}, and stay undecided", stacklevel=2)
        if callable(progress):
            progress(so_far)
        else:
            draw(f"{so_far.soups:,} of {soups:,} soups")
        return so_far

    with contextlib.ExitStack() as stack:
        stack.callback(search.close, saves=True)
        draw = stack.enter_context(status_line(progress))
        if executor is None:
            search.finish(threads, report)
            return report(search.census())
        _spread.add(search)
        stack.callback(_spread.remove, search)
        before = search.census()
        gaps = before.missing(*wanted)
        chunks = ((at, min(at + chunk, end)) for low, end in gaps for at in range(low, end, chunk))
        tasks = (executor.submit(_search_chunk, part, before.kind(), threads) for part in chunks)
        for part in stack.enter_context(contextlib.closing(_results(tasks, in_flight))):
            search.add(part._inner)
            report(search.census())
        return Census._of(search.census())


def _search_chunk(wanted: tuple[int, int], kind: tuple[str, str, str], threads: int) -> Census:
    search = _native.Search(wanted, kind, None)
    search.finish(threads, lambda _: None)
    return Census._of(search.census())


def _results(tasks: Iterator[Future[Census]], in_flight: int) -> Generator[Census, None, None]:
    running: set[Future[Census]] = set()
    try:
        while running := running.union(itertools.islice(tasks, in_flight - len(running))):
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                running.remove(future)
                yield future.result()
    finally:
        for future in running:
            future.cancel()
