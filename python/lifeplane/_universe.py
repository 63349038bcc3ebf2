"""A pattern of any size, with its rule and generation."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._board import from_npy, to_cells, to_npy, unsigned, without_floats
from ._errors import InputError, LimitError, LossWarning
from ._identity import Identity, of_proof
from ._long import checkpoint_of, seconds, status_line
from ._notebook import Animation
from ._values import Path, Rect, Window, count, rect

# In the crate's order.
_SYMMETRIES = [
    "identity",
    "rotate90",
    "rotate180",
    "rotate270",
    "flip-horizontal",
    "flip-vertical",
    "transpose",
    "anti-transpose",
]
_LOG_AXES = ["x", "y", "xy"]
_PROGRESS = "generation {:,}: {:,} cells"
_PLAIN = (None, "auto", 0, None, False)

# Cells cross to the crate as 64-bit offsets within squares of this side.
_SQUARE = 2**62

# Python's lists take some 100 bytes for each row or cell.
_LONGEST_LIST = 5 * 10**7


class Match(NamedTuple):
    """Where an object was found: the top left corner of its cells, its phase and its symmetry."""

    x: int
    y: int
    phase: int
    symmetry: str


@dataclass(frozen=True)
class RunResult:
    """Where `Universe.run` ended. `stopped` is `"time-limit"` if that was early, or else `None`."""

    universe: Universe
    stopped: str | None


class Universe:
    """Live cells on an infinite board, with a rule and a generation. All numbers are exact.

    `pattern` is a file, a built-in or object's name, an apgcode, inline RLE or a soup such as
    `"soup:C1:k_abc12"`. Without it the universe is empty. `rule` replaces the pattern's own.
    `engine` is auto, sparse, tiles or hashlife.
    `threads` is by default every core, and `memory`, in bytes, half of the machine's.
    `invert` takes the other colour of an image as alive.

    Only `advance` changes a universe. Two are equal if they have the same cells.
    """

    __slots__ = ("_inner",)
    _inner: _native.Universe

    def __init__(
        self,
        pattern: Path | None = None,
        *,
        rule: str | None = None,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
        invert: bool = False,
    ) -> None:
        memory = None if memory is None else count("memory", memory, bits=64)
        settings = (rule, engine, count("threads", threads or 0, bits=32), memory, invert)
        if pattern is None:
            self._inner = _native.Universe.of_cells([], settings)
        else:
            self._inner = _native.Universe.load(pattern, settings)
            _warn(self._inner.warnings())

    @classmethod
    def _of(cls, inner: _native.Universe) -> Universe:
        universe = cls.__new__(cls)
        universe._inner = inner
        return universe

    @classmethod
    def from_array(
        cls, board: ArrayLike, x: int | None = None, y: int | None = None, *, rule: str = "B3/S23"
    ) -> Universe:
        """The cells of a 2D array of 0s and 1s, whose `[0][0]` is the cell `(x, y)`.

        By default that is (0, 0), or on a bounded grid the array is centred.
        """
        cells = unsigned(without_floats(to_cells(board)))
        if not cells.size:
            return cls(rule=rule)
        if x is None and y is None:
            return cls.from_bytes(to_npy(cells), rule=rule)
        return cls.from_bytes(to_npy(cells)).translated(x or 0, y or 0).with_rule(rule)

    @classmethod
    def from_cells(cls, cells: Iterable[Iterable[int]], *, rule: str = "B3/S23") -> Universe:
        """The cells with these `(x, y)` coordinates."""
        squares: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for index, cell in enumerate(cells):
            pair = [operator.index(at) + _SQUARE // 2 for at in cell]
            if len(pair) != 2:
                raise InputError(f"cell {index} has {len(pair)} coordinates, and not 2")
            (across, x), (down, y) = divmod(pair[0], _SQUARE), divmod(pair[1], _SQUARE)
            squares.setdefault((across, down), []).append((x - _SQUARE // 2, y - _SQUARE // 2))
        inner = _native.Universe.of_cells(squares.pop((0, 0), []), _PLAIN)
        for (across, down), offsets in squares.items():
            part = _native.Universe.of_cells(offsets, _PLAIN)
            inner = inner.combined("|", part.translated(across * _SQUARE, down * _SQUARE))
        return cls._of(inner).with_rule(rule)

    @classmethod
    def from_bytes(cls, data: bytes, *, rule: str | None = None, invert: bool = False) -> Universe:
        """Reads the contents of a pattern file, in any format."""
        inner = _native.Universe.read(bytes(memoryview(data)), (rule, "auto", 0, None, invert))
        _warn(inner.warnings())
        return cls._of(inner)

    @property
    def generation(self) -> int:
        """How many generations have passed."""
        return self._inner.generation()

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._inner.population()

    @property
    def bounds(self) -> Rect | None:
        """The smallest rectangle that holds the live cells, if there are any."""
        bounds = self._inner.bounds()
        return bounds and Rect(*bounds)

    @property
    def rule(self) -> str:
        """The rule, in its standard spelling."""
        return self._inner.rule()

    @property
    def name(self) -> str | None:
        """The name that the pattern was loaded with."""
        return self._inner.name()

    def copy(self) -> Universe:
        """An independent snapshot."""
        return self._of(self._inner.copy())

    def with_rule(self, rule: str) -> Universe:
        """The same cells under another rule. If it has a grid, they must lie on it."""
        universe = self.copy()
        universe._inner.set_rule(rule)
        # An edit refuses cells outside the grid, which a step would drop without a word.
        return universe.translated(0, 0) if ":" in universe.rule else universe

    def advance(self, generations: int = 1) -> None:
        """Advances in place, and keeps what the engines learn for the next call.

        If it is interrupted or raises, `generation` says how far it got.
        """
        self._inner.advance(count("generations", generations))

    def after(self, generations: int = 1) -> Universe:
        """This universe so many generations later."""
        later = self.copy()
        later.advance(generations)
        return later

    def series(self, generations: int, every: int = 1) -> dict[str, list[int]]:
        """The columns `generation` and `population`, which `pandas.DataFrame` takes as they are.

        There is a row for now, for each multiple of `every`, and for the end.
        """
        generations, every = count("generations", generations), count("every", every, 1)
        if generations // every > _LONGEST_LIST:
            raise LimitError(f"a series has at most {_LONGEST_LIST:,} rows: raise `every`")
        columns = self._inner.series(generations, every)
        return {"generation": columns[0], "population": columns[1]}

    def run(
        self,
        generations: int | None = None,
        *,
        to: int | None = None,
        checkpoint: Path | None = None,
        checkpoint_every: float = 60,
        resume: bool = False,
        series: Path | None = None,
        every: int | None = None,
        plot: Path | None = None,
        log: str | None = None,
        time_limit: float | None = None,
        progress: bool | Callable[[int, int], object] | None = None,
    ) -> RunResult:
        """Runs a copy for so many `generations`, or up to the generation `to`, as `lifeplane run`.

        It is saved to `checkpoint` every `checkpoint_every` seconds, and however the run ends. With
        `resume`, the same call goes on from there, and ends with the files of an unbroken run.
        If this universe was loaded from that checkpoint, only `to` makes it the same call.

        The population at each multiple of `every` goes to the CSV file `series`, and to the SVG
        file `plot`, whose axes `log` makes logarithmic: x, y or xy.

        `time_limit` is in seconds. `progress` is called with the generation and population. If it
        is `True`, or unset on a terminal or in a notebook, a line on standard error shows them.
        """
        if (generations is None) == (to is None):
            raise TypeError("give either generations or to")
        if log is not None and log not in _LOG_AXES:
            raise InputError(f"there are no axes {log!r}: use {', '.join(_LOG_AXES)}")
        if plot is not None and not str(plot).lower().endswith(".svg"):
            raise InputError("the name of a plot must end in .svg")
        end = self.generation + count("generations", generations or 0) if to is None else to
        every = None if every is None else count("every", every, 1)
        with status_line(progress) as draw:
            show = progress if callable(progress) else lambda *at: draw(_PROGRESS.format(*at))
            inner, is_finished, lost = self._inner.run(
                (count("to", end), seconds(time_limit)),
                checkpoint_of(checkpoint, checkpoint_every, resume),
                (series, every, plot, None if log is None else _LOG_AXES.index(log)),
                lambda at: show(*at),
            )
        _warn(lost)
        return RunResult(self._of(inner), None if is_finished else "time-limit")

    def identify(self, limit: int = 100_000, *, time_limit: float | None = None) -> Identity:
        """Proves what the pattern is, looking up to `limit` generations ahead.

        After `time_limit` seconds, it is undecided.
        """
        return of_proof(self._inner.identify(count("limit", limit, bits=64), seconds(time_limit)))

    def translated(self, dx: int, dy: int) -> Universe:
        """The same cells, moved rightwards and downwards."""
        return self._of(self._inner.translated(dx, dy))

    def transformed(self, symmetry: str) -> Universe:
        """The cells turned clockwise or mirrored about the cell (0, 0).

        The symmetries are identity, rotate90, rotate180, rotate270, flip-horizontal,
        flip-vertical, transpose and anti-transpose.
        """
        if symmetry not in _SYMMETRIES:
            raise InputError(f"there is no symmetry {symmetry!r}: use {', '.join(_SYMMETRIES)}")
        return self._of(self._inner.transformed(_SYMMETRIES.index(symmetry)))

    def rotated(self, degrees: int) -> Universe:
        """The cells turned clockwise about (0, 0), by a multiple of 90 degrees."""
        if operator.index(degrees) % 90:
            raise InputError(f"{degrees} degrees is not a multiple of 90")
        return self.transformed(_SYMMETRIES[degrees // 90 % 4])

    def window(self, x: int, y: int, width: int, height: int) -> Universe:
        """The cells inside a rectangle, where they lie."""
        return self._of(self._inner.cropped(rect(x, y, width, height)))

    def find(
        self, target: Universe | Path, *, exact: bool = False, limit: int = 10**6
    ) -> list[Match]:
        """The first `limit` places where an object lies with no other cell touching it.

        It is sought in all its phases and orientations, unless `exact`.
        """
        found = self._inner.find(_inner_of(target), exact, count("limit", limit, bits=32))[1]
        return [Match(x, y, phase, _SYMMETRIES[symmetry]) for x, y, phase, symmetry in found]

    def count(self, target: Universe | Path, *, exact: bool = False) -> int:
        """How many matches `find` has, however many they are."""
        return self._inner.find(_inner_of(target), exact, 0)[0]

    def replaced(self, old: Universe | Path, new: Universe | Path) -> Universe:
        """The cells with `new` wherever `old` is found, turned as that is."""
        return self._of(self._inner.replaced(_inner_of(old), _inner_of(new)))

    def cells(self) -> list[tuple[int, int]]:
        """The `(x, y)` of each live cell, in reading order."""
        if self.population > _LONGEST_LIST:
            raise LimitError("the pattern is too large to list cell by cell; take a window of it")
        found: list[tuple[int, int]] = []
        bounds = self.bounds
        if bounds and max(bounds.width, bounds.height) <= _SQUARE:
            return [(bounds.x + x, bounds.y + y) for x, y in self._inner.cells(bounds)]
        # A pattern too wide for one window is halved until its parts fit.
        parts = [self] if bounds else []
        while parts:
            part = parts.pop()
            x, y, width, height = part.bounds or (0, 0, 0, 0)
            if max(width, height) <= _SQUARE:
                found += part.cells()
            else:
                size = (width // 2, height) if width > height else (width, height // 2)
                half = part.window(x, y, *size)
                parts += [half, part - half]
        return sorted(found, key=lambda cell: cell[::-1])

    def to_array(
        self,
        x: int | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        dtype: DTypeLike = np.uint8,
    ) -> NDArray[Any]:
        """A rectangle as an array indexed `[y, x]`. By default it is the bounds."""
        if x is not None and y is not None and width is not None and height is not None:
            window = rect(x, y, width, height)
        elif (x, y, width, height) == (None,) * 4:
            window = self.bounds or Rect(0, 0, 0, 0)
        else:
            raise TypeError("give all of x, y, width and height, or none")
        if not window.width or not window.height:
            return np.zeros((window.height, window.width), dtype)
        return from_npy(self._inner.write("npy", window)[0], (window.height, window.width)).astype(
            dtype
        )

    def to_bytes(self, format: str = "rle") -> bytes:
        """The contents of a file: `rle`, `cells`, `lif`, `mc`, `json`, `csv` or `npy`."""
        data, lost = self._inner.write(format, None)
        _warn(lost)
        return data

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes a file atomically, by default in the format of its extension, with any `.gz`."""
        _warn(self._inner.save(path, format))

    def to_png(self, size: int = 512, window: Window | None = None) -> bytes:
        """A picture of a window or of everything, at most `size` pixels on its longer side."""
        return self._inner.picture(False, count("size", size, bits=32), window and rect(*window))

    def to_svg(self, size: int = 512, window: Window | None = None) -> str:
        """The same picture as SVG."""
        size = count("size", size, bits=32)
        return self._inner.picture(True, size, window and rect(*window)).decode()

    def animate(
        self, frames: int = 60, every: int = 1, *, size: int = 512, window: Window | None = None
    ) -> Animation:
        """The coming generations, with a frame for each `every`."""
        frames, size = count("frames", frames, bits=64), count("size", size, bits=32)
        return Animation(
            self._inner.gif(frames, count("every", every), size, window and rect(*window))
        )

    def _combined(self, operator: str, other: object) -> Universe:
        if not isinstance(other, Universe):
            return NotImplemented  # type: ignore[no-any-return]
        return self._of(self._inner.combined(operator, other._inner))

    def __or__(self, other: Universe) -> Universe:
        return self._combined("|", other)

    def __and__(self, other: Universe) -> Universe:
        return self._combined("&", other)

    def __xor__(self, other: Universe) -> Universe:
        return self._combined("^", other)

    def __sub__(self, other: Universe) -> Universe:
        return self._combined("-", other)

    def __le__(self, other: Universe) -> bool:
        return not self - other

    def __eq__(self, other: object) -> bool:
        return self._inner.equals(other._inner) if isinstance(other, Universe) else NotImplemented

    def __contains__(self, cell: tuple[int, int]) -> bool:
        x, y = cell
        return bool(self._inner.cells((x, y, 1, 1)))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self.cells())

    def __bool__(self) -> bool:
        return self.bounds is not None

    def __copy__(self) -> Universe:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Universe:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[bytes], Universe], tuple[bytes]]:
        # Macrocell holds any pattern, and every later release reads it.
        return Universe.from_bytes, (self._inner.write("mc", None)[0],)

    def __str__(self) -> str:
        return self._inner.text()

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        state = f"{self.population:,} cells at generation {self.generation:,}"
        return f"<Universe{name} under {self.rule}: {state}>"

    def _repr_png_(self) -> bytes:
        return self.to_png()


def _inner_of(pattern: Universe | Path) -> _native.Universe:
    return (pattern if isinstance(pattern, Universe) else Universe(pattern))._inner


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, LossWarning, stacklevel=3)
