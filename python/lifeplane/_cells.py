"""The many forms in which cells are given."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._board import bad_cell
from ._errors import InputError

_BOARD = "for a board of 0s and 1s, use from_array"


def pairs(cells: object) -> list[Any] | NDArray[np.int64]:
    """Any `(x, y)` pairs, in a form that a `Pattern` takes at once."""
    if isinstance(cells, str | os.PathLike):
        raise TypeError("a name, a file or RLE is no list of cells: give it to Universe or Pattern")
    if isinstance(cells, bytes | bytearray | memoryview):
        raise TypeError("for the contents of a file, use from_bytes")
    if is_sparse(cells):
        raise TypeError(f"a sparse array is no list of cells; {_BOARD}")
    if isinstance(cells, np.ndarray) and cells.ndim == 2 and len(cells):
        if cells.shape[1] != 2:
            raise InputError(f"cell 0 has {cells.shape[1]} coordinates, and not 2; {_BOARD}")
        if cells.dtype.kind not in "iuO":
            raise TypeError(f"coordinates are integers, not {cells.dtype}; {_BOARD}")
        fits = np.can_cast(cells.dtype, np.int64)
        return np.array(cells, np.int64) if fits else list(cells.tolist())
    if not isinstance(cells, Iterable):
        raise TypeError(f"expected a pattern or (x, y) pairs, not {type(cells).__name__}")
    # A pair may be an iterator, which could be read only once.
    return [tuple(it) if isinstance(it, Iterator) else it for it in cells]


def for_pattern(cells: object) -> object:
    """Whatever else a `Pattern` can be made from, in a form that it takes at once."""
    if isinstance(cells, os.PathLike):
        return os.fsdecode(cells)
    return cells.to_pattern() if hasattr(cells, "to_pattern") else pairs(cells)


def is_sparse(board: object) -> bool:
    """Whether it is from `scipy.sparse`, which need not be installed."""
    return hasattr(board, "tocoo")


def of_sparse(board: Any) -> NDArray[np.int64]:  # noqa: ANN401
    """The coordinates of the 1s in a sparse array."""
    if board.ndim != 2:
        raise InputError(f"a board has two dimensions, and this has {board.ndim}")
    entries = board.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    for at in np.flatnonzero(entries.data != 1)[:1]:
        raise bad_cell(int(entries.row[at]), int(entries.col[at]), entries.data[at].item())
    return np.column_stack([entries.col, entries.row]).astype(np.int64)
