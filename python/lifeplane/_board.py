"""The original problem: a fixed array, dead beyond its border."""

import io
import math
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError
from ._values import count

# Up to this many generations, a pass over the rows is quicker than setting up the fast engines.
_MOST_IN_ONE_PASS = 16


def game_of_life(
    board: NDArray[Any] | list[list[int]] | list[list[bool]],
    generations: int = 1,
    *,
    rule: str = "B3/S23",
) -> None:
    """Advances a 2D array or a list of lists of 0s and 1s, in place.

    Everything beyond the border is dead, unless `rule` names a torus of the board's own size, as
    `"B3/S23:T30,20"` does for 20 rows of 30. An array may be of `bool` or any integer type, in any
    layout. If it raises, even at Ctrl-C, the board is as it was.
    """
    generations = count("generations", generations)
    if not isinstance(board, np.ndarray):
        _advance_lists(board, generations, rule)
        return
    cells = unsigned(board)
    if not cells.flags.writeable:
        raise InputError("the board is read-only")
    if not cells.size:
        return
    if _overlaps_itself(cells):
        raise InputError("the cells of the board share memory")
    is_short = generations <= _MOST_IN_ONE_PASS and cells.dtype.isnative and cells.flags.aligned
    if is_short and _native.advance_array(cells, rule, generations):
        return
    before = to_npy(cells)
    later = from_npy(_native.advance_matrix(before, rule, generations), cells.shape)
    try:
        np.copyto(cells, later)
    except BaseException:
        np.copyto(cells, from_npy(before, cells.shape))
        raise


def _overlaps_itself(cells: NDArray[Any]) -> bool:
    """Rows are evenly spaced, and so are cells, so any overlap shows at the first of them."""
    return not cells.flags.forc and (
        np.shares_memory(cells[:1], cells[1:]) or np.shares_memory(cells[0, :1], cells[0, 1:])
    )


def _advance_lists(board: list[Any], generations: int, rule: str) -> None:
    if not isinstance(board, list) or not all(isinstance(row, list) for row in board):
        raise TypeError("the board must be a numpy array or a list of lists")
    if len({id(row) for row in board if row}) < sum(1 for row in board if row):
        raise InputError("two rows are the same list, as [[0] * n] * m makes them")
    cells = to_cells(board)
    game_of_life(cells, generations, rule=rule)
    before, later = [row.copy() for row in board], cells.tolist()
    try:
        _fill(board, later)
    except BaseException:
        _fill(board, before)
        raise


def _fill(board: list[Any], rows: list[Any]) -> None:
    for row, cells in zip(board, rows, strict=True):
        row[:] = cells


def to_cells(board: ArrayLike) -> NDArray[Any]:
    """Any 2D board as an array, whose values are not yet checked."""
    if isinstance(board, list | tuple):
        widths = [len(row) for row in board if hasattr(row, "__len__")]
        for y, width in enumerate(widths):
            if width != widths[0]:
                raise InputError(f"row {y} has {width} columns but row 0 has {widths[0]}")
        if len(widths) == len(board) and not any(widths):
            return np.zeros((len(board), 0), np.uint8)
        for y, row in enumerate(board if np.asarray(board).dtype.kind not in "biu" else []):
            for x, cell in enumerate(np.atleast_1d(np.asarray(row, object))):
                if not isinstance(cell, int | np.integer | np.bool_) or cell not in (0, 1):
                    raise _bad_cell(y, x, cell)
    return np.asarray(board)


def without_floats(board: NDArray[Any]) -> NDArray[Any]:
    """A board of floats as booleans, and any other as it is."""
    if board.dtype.kind != "f" or board.ndim != 2:
        return board
    for y, x in np.argwhere((board != 0) & (board != 1))[:1]:
        raise _bad_cell(int(y), int(x), float(board[y, x]))
    return board.astype(bool)


def unsigned(board: NDArray[Any]) -> NDArray[Any]:
    """A view of a board as unsigned integers, once it is known to hold only 0s and 1s.

    In an array of `bool`, any byte but 0 is true. Pillow's have 255.
    """
    if board.ndim != 2:
        raise InputError(f"a board has two dimensions, and this has {board.ndim}")
    if board.dtype.kind not in "biu":
        raise TypeError(f"a board holds bool or integers, not {board.dtype}")
    cells = np.asarray(board).view(f"{board.dtype.byteorder}u{board.dtype.itemsize}")
    if board.dtype != bool and cells.size and cells.max() > 1:
        y, x = np.unravel_index(np.argmax(cells > 1), cells.shape)
        raise _bad_cell(int(y), int(x), int(board[y, x]))
    return cells


def _bad_cell(y: int, x: int, value: object) -> InputError:
    return InputError(f"row {y}, column {x} holds {value!r}, but a cell must be 0 or 1")


def to_npy(cells: NDArray[Any]) -> bytes:
    cells, header = np.ascontiguousarray(cells, np.uint8), io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": "|b1", "fortran_order": False, "shape": cells.shape}
    )
    return b"".join([header.getvalue(), cells.data])


def from_npy(data: bytes, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """A read-only view of the cells, which are the end of the file."""
    return np.frombuffer(data, np.uint8, offset=len(data) - math.prod(shape)).reshape(shape)
