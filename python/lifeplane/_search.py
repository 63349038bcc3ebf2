"""Searching soups, here or wherever an executor runs its tasks."""

import itertools
import os
import secrets
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait

from ._census import Census
from ._errors import InputError
from ._values import Path, count

# Some seconds of one core's work, beside which a scheduler's costs are small.
_LARGEST_CHUNK = 100_000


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
    search ends. With `resume`, the search goes on from that file if it exists.
    """
    first = count("first", first)
    wanted = range(first, count("first + soups", first + count("soups", soups), bits=64))
    threads = count("threads", int(executor is not None) if threads is None else threads, bits=32)
    chunk = count("chunk", min(_LARGEST_CHUNK, soups // 256 + 500) if chunk is None else chunk, 1)
    in_flight = count("in_flight", in_flight, 1)
    start = _start(seed, symmetry, rule, wanted, checkpoint, resume)
    watcher = _Watcher(start, soups, progress, checkpoint, checkpoint_every)
    try:
        if executor is None:
            _search(start, wanted, threads, watcher.update)
        else:
            _spread(executor, wanted, threads, chunk, in_flight, watcher)
    finally:
        watcher.finish()
    return watcher.census


def _start(
    seed: str | None, symmetry: str, rule: str, wanted: range, checkpoint: Path | None, resume: bool
) -> Census:
    if checkpoint is None and resume:
        raise InputError("there is no checkpoint to resume from")
    if checkpoint is None or not os.path.exists(checkpoint):
        return Census("k_" + secrets.token_hex(6) if seed is None else seed, symmetry, rule)
    if not resume:
        raise InputError(f"{os.fspath(checkpoint)} exists: pass resume=True, or remove it")
    saved = Census.open(checkpoint)
    if any(it.start < wanted.start or it.stop > wanted.stop for it in saved.ranges):
        raise InputError(f"{os.fspath(checkpoint)} has soups outside those that are asked for")
    return Census(saved.seed if seed is None else seed, symmetry, rule) + saved


class _Watcher:
    """Keeps the census so far, and reports and saves it."""

    def __init__(
        self,
        start: Census,
        soups: int,
        progress: bool | Callable[[Census], object] | None,
        checkpoint: Path | None,
        interval: float,
    ) -> None:
        if progress is None:
            progress = bool(sys.stderr) and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.census, self._soups, self._progress = start, soups, progress
        self._checkpoint, self._interval = checkpoint, interval
        self._has_printed = self._has_warned = False
        self._started = time.monotonic()
        # A path that cannot be written fails before any work is done.
        self._save()

    def update(self, census: Census) -> None:
        self.census = census
        if time.monotonic() >= self._saved + self._interval:
            self._save()
        if not self._has_warned and census._inner.totals()[2]:
            self._has_warned = True
            warnings.warn(f"soups explode under {census.rule}, and stay undecided", stacklevel=2)
        if callable(self._progress):
            self._progress(census)
        elif self._progress and time.monotonic() > self._started + 0.5:
            self._has_printed = True
            print(
                f"\r{census.soups:,} of {self._soups:,} soups", end="", file=sys.stderr, flush=True
            )

    def finish(self) -> None:
        self._save()
        if self._has_printed:
            print(file=sys.stderr)

    def _save(self) -> None:
        if self._checkpoint is not None:
            self.census.save(self._checkpoint)
        self._saved = time.monotonic()


def _search(start: Census, wanted: range, threads: int, watch: Callable[[Census], object]) -> None:
    start._inner.search(wanted.start, wanted.stop, threads, lambda inner: watch(Census._of(inner)))


def _search_chunk(kind: tuple[str, str, str], wanted: range, threads: int) -> Census:
    latest = [Census(*kind)]
    _search(latest[0], wanted, threads, lambda census: latest.__setitem__(0, census))
    return latest[0]


def _spread(
    executor: Executor, wanted: range, threads: int, chunk: int, in_flight: int, watcher: _Watcher
) -> None:
    kind, gaps = (
        watcher.census._inner.kind(),
        watcher.census._inner.missing(wanted.start, wanted.stop),
    )
    chunks = (
        range(at, min(at + chunk, end)) for start, end in gaps for at in range(start, end, chunk)
    )
    running: set[Future[Census]] = set()
    try:
        while True:
            for part in itertools.islice(chunks, in_flight - len(running)):
                running.add(executor.submit(_search_chunk, kind, part, threads))
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                running.remove(future)
                watcher.update(watcher.census + future.result())
    finally:
        for future in running:
            future.cancel()
