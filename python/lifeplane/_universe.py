"""A pattern of any size, with its rule and generation."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._board import from_npy, to_cells, to_npy, unsigned, without_floats
from ._cells import is_sparse, of_sparse, pairs
from ._errors import InputError, LimitError, LossWarning
from ._identity import Identity, of_proof
from ._long import checkpoint_of, seconds, status_line
from ._native import Pattern
from ._notebook import Animation, Frame, Theme, view
from ._objects import Match, Object, match_of
from ._values import Path, Rect, Window, count, window_of
from ._viewer import Viewer, present

_Settings: TypeAlias = tuple[str | None, str, int, int | None, bool, bool]

_LOG_AXES = ["x", "y", "xy"]
_PROGRESS = "generation {:,}: {:,} cells"
_PLAIN: _Settings = (None, "auto", 0, None, False, False)

# Cells cross to the crate as 64-bit offsets within squares of this side.
_SQUARE = 2**62

# A picture of the usual size has a pixel for each cell of so long a side.
_WHOLE_IN_A_NOTEBOOK = 480

# Python's lists take some 100 bytes for each row or cell.
_LONGEST_LIST = 5 * 10**7


@dataclass(frozen=True)
class RunResult:
    """Where `Universe.run` ended. `stopped` is `"time-limit"` if that was early, or else `None`."""

    universe: Universe
    stopped: str | None


class Universe:
    """Live cells on an infinite board, with a rule and a generation. All numbers are exact.

    `pattern` is a file, a built-in or object's name, an apgcode, inline RLE or a soup such as
    `"soup:C1:k_abc12"`; or it is a `Pattern`, or `(x, y)` pairs. Without it the universe is empty.
    `rule` replaces the pattern's own. `engine` is auto, sparse, tiles, hashlife or signals.
    `threads` is by default every core, and `memory`, in bytes, half of the machine's.
    `invert` takes the other colour of an image as alive. `history` keeps the layers of a
    LifeHistory file, and records the envelope. Walls are obeyed with it or without.

    Only `advance` and `set` change a universe. Two are equal if they have the same live cells.
    """

    __slots__ = ("_inner",)
    _inner: _native.Universe

    def __init__(
        self,
        pattern: Path | Iterable[Iterable[int]] | None = None,
        *,
        rule: str | None = None,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
        invert: bool = False,
        history: bool = False,
    ) -> None:
        memory = None if memory is None else count("memory", memory, bits=64)
        settings = (rule, engine, count("threads", threads or 0, bits=32), memory, invert, history)
        if isinstance(pattern, (str, os.PathLike)):
            self._inner = _native.Universe.load(pattern, settings)
            _warn(self._inner.warnings())
        elif isinstance(pattern, Universe):
            raise TypeError("to make one universe from another, use copy or with_rule")
        else:
            self._inner = _of_cells([] if pattern is None else pattern, settings)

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

        By default that is (0, 0), or on a bounded grid the array is centred. It may be from
        `scipy.sparse`.
        """
        if is_sparse(board) and ":" in rule and x is None and y is None:
            board = board.toarray()  # type: ignore[union-attr]
        if is_sparse(board):
            return cls(of_sparse(board)).translated(x or 0, y or 0).with_rule(rule)
        if isinstance(board, str | os.PathLike | Set):
            raise TypeError(f"{type(board).__name__} is no board: give it to Universe or Pattern")
        cells = unsigned(without_floats(to_cells(board)))
        if not cells.size:
            return cls(rule=rule)
        if x is None and y is None:
            return cls.from_bytes(to_npy(cells), rule=rule)
        return cls.from_bytes(to_npy(cells)).translated(x or 0, y or 0).with_rule(rule)

    @classmethod
    def from_cells(cls, cells: Iterable[Iterable[int]], *, rule: str = "B3/S23") -> Universe:
        """The cells with these `(x, y)` coordinates, which may be the rows of an N x 2 array."""
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and cells.max(initial=0) <= 1:
            cells = cells.tolist()  # The constructor would suspect a board.
        return cls._of(_of_cells(cells, (rule, *_PLAIN[1:])))

    @classmethod
    def from_bytes(
        cls, data: bytes, *, rule: str | None = None, invert: bool = False, history: bool = False
    ) -> Universe:
        """Reads the contents of a pattern file, in any format."""
        settings = (rule, "auto", 0, None, invert, history)
        inner = _native.Universe.read(bytes(memoryview(data)), settings)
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

    @property
    def has_history(self) -> bool:
        """Whether it records its envelope, and draws and saves its layers."""
        return self._inner.has_history()

    def with_history(self, history: bool = True) -> Universe:
        """A copy that records history from now on, or else has no layers but its walls."""
        universe = self.copy()
        universe._inner.set_history(bool(history))
        return universe

    def layer(self, name: str) -> Universe:
        """The cells of a layer, as live ones: `envelope`, `marks`, `start` or `walls`."""
        return self._of(self._inner.layer(name))

    def with_layer(self, name: str, cells: Universe | Path | Iterable[Iterable[int]]) -> Universe:
        """A copy with history, in which a layer has these cells.

        A new wall kills the cell under it. The start is always marked, and takes only live cells.
        """
        universe, other = self.copy(), cells if isinstance(cells, Universe) else Universe(cells)
        universe._inner.set_layer(name, other._inner)
        return universe

    def copy(self) -> Universe:
        """An independent snapshot."""
        return self._of(self._inner.copy())

    def to_pattern(self) -> Pattern:
        """The cells and the rule, as an immutable set."""
        return self._inner.to_pattern()

    def set(self, x: int, y: int, alive: bool = True) -> None:
        """Brings a cell to life in place, or kills it."""
        if max(abs(x), abs(y)) < _SQUARE:
            self._inner.set((x, y), bool(alive))
        else:
            self._inner = self._inner.combined("|" if alive else "-", _of_cells([(x, y)], _PLAIN))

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
        if operator.index(generations) < 0:
            raise InputError("generations must be at least 0; rewound goes backwards")
        return self._of(self._inner.after(generations))

    def rewound(self, generations: int = 1) -> Universe:
        """This universe so many generations earlier, with each of its `objects` run backwards.

        The result is checked to lead to these cells. Otherwise an `InputError` says what cannot be
        rewound, or what would collide. The generation goes back too, as far as 0.
        """
        return self._of(self._inner.rewound(count("generations", generations)))

    def envelope(self, generations: int) -> Universe:
        """Every cell that is alive now or in any of the next so many generations."""
        return self._of(self._inner.envelope(count("generations", generations, bits=64)))

    def objects(self) -> list[Object]:
        """The still lifes, oscillators and spaceships that the cells are, in reading order.

        They may be ash, or about to collide. An `InputError` says where anything else is.
        """
        return [Object(*it) for it in self._inner.objects()]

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
        return self._of(self._inner.transformed(symmetry))

    def rotated(self, degrees: int) -> Universe:
        """The cells turned clockwise about (0, 0), by a multiple of 90 degrees."""
        return self._of(self._inner.rotated(degrees))

    def window(
        self,
        x: int | Window | None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
    ) -> Universe:
        """The cells inside a rectangle, where they lie. It is four numbers, or some `bounds`."""
        return self._of(self._inner.cropped(window_of(x, y, width, height) or Rect(0, 0, 0, 0)))

    def find(
        self, target: Universe | Pattern | Path, *, exact: bool = False, limit: int = 10**6
    ) -> list[Match]:
        """The first `limit` places where an object lies with no other cell touching it.

        It is sought in all its phases and orientations, unless `exact`.
        """
        found = self._inner.find(_inner_of(target), exact, count("limit", limit, bits=32))[1]
        return [match_of(it) for it in found]

    def count(self, target: Universe | Pattern | Path, *, exact: bool = False) -> int:
        """How many matches `find` has, however many they are."""
        return self._inner.find(_inner_of(target), exact, 0)[0]

    def replaced(self, old: Universe | Pattern | Path, new: Universe | Pattern | Path) -> Universe:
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

    def coordinates(self) -> NDArray[np.int64]:
        """The same as an N x 2 array."""
        return self.to_pattern().coordinates()

    def to_array(
        self,
        x: int | Window | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        dtype: DTypeLike = np.uint8,
    ) -> NDArray[Any]:
        """A rectangle as an array indexed `[y, x]`. By default it is the bounds."""
        window = window_of(x, y, width, height) or self.bounds or Rect(0, 0, 0, 0)
        if not window.width or not window.height:
            return np.zeros((window.height, window.width), dtype)
        return from_npy(self._inner.write("npy", window)[0], (window.height, window.width)).astype(
            dtype
        )

    def to_sparse(
        self,
        x: int | Window | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        dtype: DTypeLike = np.uint8,
    ) -> Any:  # noqa: ANN401
        """The same as a `scipy.sparse.coo_array`, for which scipy must be installed."""
        from scipy.sparse import coo_array  # type: ignore[import-untyped]

        window = window_of(x, y, width, height) or self.bounds or Rect(0, 0, 0, 0)
        shape = count("height", window.height, bits=63), count("width", window.width, bits=63)
        inside = self.window(window).with_rule("B3/S23").translated(-window.x, -window.y)
        columns, rows = inside.coordinates().T
        return coo_array((np.ones(len(rows), dtype), (rows, columns)), shape)

    def to_bytes(self, format: str = "rle") -> bytes:
        """The contents of a file: `rle`, `cells`, `lif`, `mc`, `json`, `csv` or `npy`."""
        data, lost = self._inner.write(format, None)
        _warn(lost)
        return data

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes a file atomically, by default in the format of its extension, with any `.gz`."""
        _warn(self._inner.save(path, format))

    def to_png(
        self,
        size: int = 512,
        window: Window | None = None,
        *,
        frame: Frame = "all",
        theme: Theme = "dark",
        caption: bool = False,
        edge: bool = False,
    ) -> bytes:
        """A picture at most `size` pixels on its longer side, as `lifeplane render` draws it.

        It shows a `window`, or all the cells, or their core without the ships that have left it.
        `edge` draws that of a bounded grid. So does `caption`, which adds the name, generation,
        population and a scale bar below.
        """
        return self._inner.picture(False, view(size, window, frame, theme, caption, edge))

    def to_svg(
        self,
        size: int = 512,
        window: Window | None = None,
        *,
        frame: Frame = "all",
        theme: Theme = "dark",
        caption: bool = False,
        edge: bool = False,
    ) -> str:
        """The same picture as SVG."""
        return self._inner.picture(True, view(size, window, frame, theme, caption, edge)).decode()

    def animate(
        self,
        frames: int = 60,
        every: int = 1,
        *,
        size: int = 512,
        window: Window | None = None,
        frame: Frame = "all",
        theme: Theme = "dark",
        caption: bool = False,
        edge: bool = False,
    ) -> Animation:
        """The coming generations, with a frame for each `every`, drawn as by `to_png`."""
        shown = view(size, window, frame, theme, caption, edge)
        frames, every = count("frames", frames, bits=64), count("every", every)
        return Animation(self._inner.gif(frames, every, shown))

    def view(self, *, port: int = 0, open: bool | None = None, wait: bool | None = None) -> Viewer:
        """Serves a page on this machine, on which a copy can be played, searched and edited.

        A notebook shows the result inline. Elsewhere a browser is opened, unless `open` is false.
        A script waits until Ctrl-C, unless `wait` is false. A `port` of 0 is any that is free.
        """
        inner = self._inner.view(count("port", port, bits=16))
        return present(Viewer(inner, self._of), open, wait)

    def _combined(self, operator: str, other: object) -> Universe:
        if not isinstance(other, (Universe, Pattern)):
            return NotImplemented  # type: ignore[no-any-return]
        return self._of(self._inner.combined(operator, _inner_of(other)))

    def __or__(self, other: Universe | Pattern) -> Universe:
        return self._combined("|", other)

    def __and__(self, other: Universe | Pattern) -> Universe:
        return self._combined("&", other)

    def __xor__(self, other: Universe | Pattern) -> Universe:
        return self._combined("^", other)

    def __sub__(self, other: Universe | Pattern) -> Universe:
        return self._combined("-", other)

    def __ror__(self, other: Pattern) -> Universe:
        return Universe(other) | self if isinstance(other, Pattern) else NotImplemented

    def __rand__(self, other: Pattern) -> Universe:
        return Universe(other) & self if isinstance(other, Pattern) else NotImplemented

    def __rxor__(self, other: Pattern) -> Universe:
        return Universe(other) ^ self if isinstance(other, Pattern) else NotImplemented

    def __rsub__(self, other: Pattern) -> Universe:
        return Universe(other) - self if isinstance(other, Pattern) else NotImplemented

    def __ge__(self, other: Pattern) -> bool:
        return Universe(other) <= self if isinstance(other, Pattern) else NotImplemented

    def __le__(self, other: Universe | Pattern) -> bool:
        return not self - other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Universe, Pattern)):
            return NotImplemented
        return self._inner.equals(_inner_of(other))

    def __contains__(self, cell: tuple[int, int]) -> bool:
        x, y = cell
        return bool(self._inner.cells((x, y, 1, 1)))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self.cells())

    def __bool__(self) -> bool:
        return self.bounds is not None

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if dtype is not None and np.dtype(dtype) == object:
            # In an array of objects it is one item, and not its cells.
            item = np.empty((), object)
            item[()] = self
            return item
        if copy is False:
            raise InputError("an array of the cells is always a copy")
        return self.to_array(dtype=np.uint8 if dtype is None else dtype)

    def __copy__(self) -> Universe:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Universe:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Universe], tuple[object, ...]]:
        # Macrocell holds any pattern, and every later release reads it.
        data, lost = self._inner.write("mc", None)
        if lost and not self.has_history and self.layer("walls"):
            return Universe._with_layers, (self.with_history()._inner.write("mc", None)[0], False)
        if self.has_history:
            return Universe._with_layers, (data, True)
        return Universe.from_bytes, (data,)

    @classmethod
    def _with_layers(cls, data: bytes, history: bool) -> Universe:
        """Pickles call it by this name."""
        return cls._of(_native.Universe.read(data, (None, "auto", 0, None, False, history)))

    def __str__(self) -> str:
        return self._inner.text()

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        state = f"{self.population:,} cells at generation {self.generation:,}"
        return f"<Universe{name} under {self.rule}: {state}>"

    def _repr_png_(self) -> bytes:
        # The core leaves out ships that are coming too, so it is only for what would not fit.
        fits = max((self.bounds or Rect(0, 0, 0, 0))[2:]) <= _WHOLE_IN_A_NOTEBOOK
        return self.to_png(frame="all" if fits else "core", caption=True)


def _of_cells(cells: Iterable[Iterable[int]], settings: _Settings) -> _native.Universe:
    if isinstance(cells, Pattern):
        return _native.Universe.of_pattern(cells, settings)
    listed = pairs(cells)
    try:
        return _native.Universe.of_pattern(Pattern(listed), settings)
    except LimitError:
        squares: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for index, cell in enumerate(listed):
        pair = [operator.index(at) + _SQUARE // 2 for at in cell]
        if len(pair) != 2:
            raise InputError(f"cell {index} has {len(pair)} coordinates, and not 2")
        (across, x), (down, y) = divmod(pair[0], _SQUARE), divmod(pair[1], _SQUARE)
        squares.setdefault((across, down), []).append((x - _SQUARE // 2, y - _SQUARE // 2))
    inner = _native.Universe.of_pattern(Pattern(), settings)
    for (across, down), offsets in squares.items():
        part = _native.Universe.of_pattern(Pattern(offsets), _PLAIN)
        inner = inner.combined("|", part.translated(across * _SQUARE, down * _SQUARE))
    return inner


def _inner_of(pattern: Universe | Pattern | Path) -> _native.Universe:
    """Only its cells count."""
    if isinstance(pattern, Universe):
        return pattern._inner
    return Universe(pattern, rule="B3/S23" if isinstance(pattern, Pattern) else None)._inner


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, LossWarning, stacklevel=3)
