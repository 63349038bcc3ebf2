"""The original problem: a fixed array, or a stack of them."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError
from ._values import count

# Up to so many generations, or cell-generations of one board, it is quicker to step every cell than
# to set up the fast engines. That steps at least this many cells.
_FEW_GENERATIONS = 16
_LITTLE_WORK = 2**22
_LEAST_SIDE = 32


def game_of_life(
    board: NDArray[Any] | list[Any],
    generations: int = 1,
    *,
    rule: str = "B3/S23",
    wrap: bool = False,
) -> None:
    """Advances a 2D array or a list of lists of 0s and 1s, in place.

    With more dimensions it is a stack of boards, which are its last two.

    Everything beyond the border is dead, unless `wrap` makes each board a torus, or `rule` names a
    grid of the board's own size, as `"B3/S23:T30,20"` does for 20 rows of 30. An array may be of
    `bool` or any integer type, in any layout. If it raises, even at Ctrl-C, the board is as it was.
    """
    generations = count("generations", generations)
    if wrap and ":" in rule:
        raise InputError("give either wrap or a rule with a grid")
    if not isinstance(board, np.ndarray):
        _advance_lists(board, generations, rule, wrap)
        return
    cells = unsigned(board, may_be_stack=True)
    if not cells.flags.writeable:
        raise InputError("the board is read-only")
    if not cells.size:
        return
    if _overlaps_itself(cells):
        raise InputError("the cells of the board share memory")
    height, width = cells.shape[-2:]
    work = generations * max(height, _LEAST_SIDE) * max(width, _LEAST_SIDE)
    is_short = generations <= _FEW_GENERATIONS or work <= _LITTLE_WORK

    def advance_in_place(boards: NDArray[Any]) -> bool:
        return is_short and _native.advance_array(boards, rule, generations, bool(wrap))

    boards = cells.reshape(-1, height, width)
    is_plain = cells.dtype.isnative and cells.flags.aligned and np.may_share_memory(boards, cells)
    if is_plain and advance_in_place(boards):
        return
    before, later = cells.astype(np.uint8), boards.astype(np.uint8)
    if not advance_in_place(later):
        grid = f":T{width},{height}" if wrap else ""
        for it in later:
            it[:] = from_npy(_native.advance_matrix(to_npy(it), rule + grid, generations), it.shape)
    try:
        np.copyto(cells, later.reshape(cells.shape))
    except BaseException:
        np.copyto(cells, before)
        raise


def _overlaps_itself(cells: NDArray[Any]) -> bool:
    """Boards, rows and cells are each evenly spaced, so any overlap shows at the first of them."""
    return not cells.flags.forc and (
        np.shares_memory(cells[:1], cells[1:]) or (cells.ndim > 1 and _overlaps_itself(cells[0]))
    )


def _advance_lists(board: list[Any], generations: int, rule: str, wrap: bool) -> None:
    if hasattr(board, "after"):
        raise TypeError(f"a {type(board).__name__} has no border: use its method after")
    if not isinstance(board, list) or not all(isinstance(row, list) for row in board):
        raise TypeError("the board must be a numpy array or a list of lists")
    is_stack = all(it and all(isinstance(row, list) for row in it) for it in board) and bool(board)
    rows = [row for it in board for row in it] if is_stack else board
    if len({id(row) for row in rows if row}) < sum(1 for row in rows if row):
        raise InputError("two rows are the same list, as [[0] * n] * m makes them")
    if is_stack and len({(len(it), len(it[0])) for it in board}) > 1:
        raise InputError("the boards of a stack must be of one size")
    cells = np.stack([to_cells(it) for it in board]) if is_stack else to_cells(board)
    game_of_life(cells, generations, rule=rule, wrap=wrap)
    before = [row.copy() for row in rows]
    later = (np.concatenate(cells) if is_stack else cells).tolist()
    try:
        _fill(rows, later)
    except BaseException:
        _fill(rows, before)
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
                    raise bad_cell(y, x, cell)
    return np.asarray(board)


def without_floats(board: NDArray[Any]) -> NDArray[Any]:
    """A board of floats as booleans, and any other as it is."""
    if board.dtype.kind != "f" or board.ndim != 2:
        return board
    for y, x in np.argwhere((board != 0) & (board != 1))[:1]:
        raise bad_cell(int(y), int(x), float(board[y, x]))
    return board.astype(bool)


def unsigned(board: NDArray[Any], may_be_stack: bool = False) -> NDArray[Any]:
    """A view of a board as unsigned integers, once it is known to hold only 0s and 1s.

    In an array of `bool`, any byte but 0 is true. Pillow's have 255.
    """
    if board.ndim < 2 or (board.ndim > 2 and not may_be_stack):
        raise InputError(f"a board has two dimensions, and this has {board.ndim}")
    if board.dtype.kind not in "biu":
        raise TypeError(f"a board holds bool or integers, not {board.dtype}")
    cells = np.asarray(board).view(f"{board.dtype.byteorder}u{board.dtype.itemsize}")
    if board.dtype != bool and cells.size and cells.max() > 1:
        *stack, y, x = place = tuple(map(int, np.unravel_index(np.argmax(cells > 1), cells.shape)))
        raise bad_cell(y, x, int(board[place]), stack)
    return cells


def bad_cell(y: int, x: int, value: object, stack: Sequence[int] = ()) -> InputError:
    place = "".join(f"board {index}, " for index in stack) + f"row {y}, column {x}"
    return InputError(f"{place} holds {value!r}, but a cell must be 0 or 1")


def to_npy(cells: NDArray[Any]) -> bytes:
    cells, header = np.ascontiguousarray(cells, np.uint8), io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": "|b1", "fortran_order": False, "shape": cells.shape}
    )
    return b"".join([header.getvalue(), cells.data])


def from_npy(data: bytes, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """A read-only view of the cells, which are the end of the file."""
    return np.frombuffer(data, np.uint8, offset=len(data) - math.prod(shape)).reshape(shape)
