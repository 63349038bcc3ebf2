"""The fixed array, against numpy's sum of eight shifts."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import lifeplane as lp


def by_numpy(board, generations=1):
    board = np.asarray(board).astype(int)
    height, width = board.shape
    for _ in range(generations):
        padded = np.pad(board, 1)
        total = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        board = ((total == 3) | ((total == 4) & (board == 1))).astype(int)
    return board


def soup(height=37, width=71):
    return np.random.default_rng(17).integers(0, 2, (height, width))


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"])
@pytest.mark.parametrize("generations", [0, 1, 16, 17, 100])
def test_every_type_and_layout_gives_the_right_cells(dtype, generations):
    layouts = [lambda it: it, np.asfortranarray, lambda it: it[::-2, 1::3], lambda it: it[:1].T]
    for layout in layouts:
        board = layout(soup().astype(dtype))
        expected = by_numpy(board, generations)
        lp.game_of_life(board, generations)
        assert np.array_equal(board, expected)


@pytest.mark.parametrize(("height", "generations"), [(27, 1), (4100, 3)])
def test_a_board_that_goes_by_rows_gives_the_right_cells(height, generations):
    board = soup(height, 2100)[:, ::-2]
    expected = by_numpy(board, generations)
    lp.game_of_life(board, generations)
    assert np.array_equal(board, expected)


def test_a_view_leaves_the_rest_of_its_array_alone():
    whole = soup()
    expected = whole.copy()
    expected[3:20:2, 5:50] = by_numpy(whole[3:20:2, 5:50])
    lp.game_of_life(whole[3:20:2, 5:50])
    assert np.array_equal(whole, expected)


def test_numpy_makes_no_copy():
    board = soup(1000, 1000)
    tracemalloc.start()
    lp.game_of_life(board)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < board.size // 10


def test_lists_change_in_place_and_keep_their_type():
    board = [[False, True, False]] + [[False, True, False] for _ in range(2)]
    middle = board[1]
    lp.game_of_life(board)
    assert board[1] is middle and repr(middle) == "[True, True, True]"
    for empty in [], [[]], [[], []], np.zeros((0, 4), int):
        lp.game_of_life(empty)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (np.array([[1, 1, 1], [0, 0, -1]]), "row 1, column 2 holds -1"),
        (np.array([[1, 1, 1], [0, 256, 0]]), "row 1, column 1 holds 256"),
        ([[1, 1, 1], [0, "1", 0]], "row 1, column 1 holds '1'"),
        ([[1, 1, 1], [0, 10**30, 0]], "row 1, column 1"),
        ([[1, 1, 1], [0, 0]], "row 1 has 2 columns"),
        ([[1, 1, 1]] * 2, "same list"),
        (np.ones(3, int), "two dimensions"),
        (as_strided(np.ones(9, "u1"), (3, 3), (1, 1)), "share memory"),
        (as_strided(np.ones(9, "u1"), (3, 3), (2, 1)), "share memory"),
        (as_strided(np.zeros(9, "u2"), (1, 3), (0, 1)), "share memory"),
        (np.broadcast_to(1, (3, 3)), "read-only"),
    ],
)
def test_a_bad_board_raises_and_is_untouched(board, message):
    before = repr(board)
    with pytest.raises(ValueError, match=message):
        lp.game_of_life(board)
    assert repr(board) == before


def test_floats_and_bad_rules_are_refused():
    with pytest.raises(TypeError, match="float64"):
        lp.game_of_life(np.zeros((2, 2)))
    for generations in 1, 100:
        with pytest.raises(lp.InputError, match="B9"):
            lp.game_of_life(soup(), generations, rule="B9/S")


@pytest.mark.parametrize("generations", [0, 1, 16, 17])
def test_a_torus_is_the_same_for_any_number_of_generations(generations):
    board = soup()
    expected = by_numpy(np.tile(board, (3, 3)), generations)[37:74, 71:142]
    lp.game_of_life(board, generations, rule="B3/S23:T71,37")
    assert np.array_equal(board, expected)
    with pytest.raises(lp.InputError, match="own size"):
        lp.game_of_life(board, generations, rule="B3/S23:T70,37")


@pytest.mark.parametrize("generations", [1, 17])
def test_any_byte_but_zero_is_true(generations):
    board = (255 * soup().astype(np.uint8)).view(bool)
    assert lp.Universe.from_array(board) == lp.Universe.from_array(soup())
    lp.game_of_life(board, generations)
    assert np.array_equal(board.view(np.uint8), by_numpy(soup(), generations))


def test_threads_step_disjoint_columns_of_one_array():
    whole = soup(600, 600)
    halves = whole[:, :300], whole[:, 300:]
    expected = np.hstack([by_numpy(half, 40) for half in halves])
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda half: [lp.game_of_life(half) for _ in range(40)], halves))
    assert np.array_equal(whole, expected)


def on_tori(boards, generations):
    boards = boards.astype(int)
    for _ in range(generations):
        total = sum(np.roll(boards, (y, x), (-2, -1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
        boards = ((total == 3) | ((total == 4) & (boards == 1))).astype(int)
    return boards


@pytest.mark.parametrize("shape", [(1, 1), (4, 2, 1), (5, 30, 31), (2, 3, 61, 7)])
@pytest.mark.parametrize("dtype", ["?", "i8", ">i4"])
@pytest.mark.parametrize("generations", [0, 1, 40])
def test_a_stack_of_boards_or_tori_gives_the_right_cells(shape, dtype, generations):
    start = np.random.default_rng(3).integers(0, 2, shape).astype(dtype)
    walled = [by_numpy(it, generations) for it in start.reshape(-1, *shape[-2:])]
    for wrap, expected in (True, on_tori(start, generations)), (False, np.reshape(walled, shape)):
        for boards in (
            start.copy(),
            np.asfortranarray(start.copy()),
            *[start.tolist()] * (len(shape) < 4),
        ):
            lp.game_of_life(boards, generations, wrap=wrap)
            assert np.array_equal(boards, expected)


def test_a_stack_of_tori_goes_any_distance_in_time():
    boards = np.stack([lp.Pattern(it).to_array(0, 0, 9, 9) for it in ("glider", "blinker")])
    expected = on_tori(boards, 10**12 % 36)
    lp.game_of_life(boards, 10**12, wrap=True)
    assert np.array_equal(boards, expected)


def test_a_fault_in_a_stack_names_its_board():
    boards = np.ones((4, 3, 3), int)
    boards[2, 1, 0] = 7
    with pytest.raises(lp.InputError, match="board 2, row 1, column 0 holds 7"):
        lp.game_of_life(boards)
    with pytest.raises(lp.InputError, match="share memory"):
        lp.game_of_life(as_strided(np.ones(30, "u1"), (2, 3, 3), (8, 3, 1)))
    with pytest.raises(lp.InputError, match="either wrap or"):
        lp.game_of_life(soup(), rule="B3/S23:T71,37", wrap=True)
