"""The hash set, against a plain Python set."""

import collections.abc
import copy
import operator
import pickle
import random
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import lifeplane as lp

GLIDER = lp.Pattern("glider")
OPERATORS = "or_ and_ xor sub eq ne le lt ge gt".split()


def soup(rng, side=7):
    left, top = rng.randrange(-30, 30), rng.randrange(-3, 3)
    cells = ((left + x, top + y) for x in range(side) for y in range(side))
    return frozenset(cell for cell in cells if rng.random() < 0.4)


def stepped(cells, births=(3,), survivals=(2, 3)):
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in around)
    return {it for it, count in counts.items() if count in (survivals if it in cells else births)}


def test_the_tour():
    glider = lp.Pattern("bo$2bo$3o!")
    assert glider == lp.Pattern({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}) and (1, 0) in glider
    assert glider.after(4) == glider.translated(1, 1) == glider.after(8).rewound(4)
    turns = {glider.rotated(turn).translated(9, turn).canonical() for turn in (90, 180, 270)}
    assert len(turns) == 1
    assert len((glider | glider.translated(10, 0)).components()) == 2
    assert lp.Pattern("blinker").envelope(2).population == 5
    assert lp.Universe(glider).after(4).to_pattern() == glider.after(4)

    ash = lp.Pattern("r-pentomino").after(1103).objects()
    assert sum(it.name == "block" for it in ash) == 8 and sum(len(it.cells) for it in ash) == 116

    stream = lp.Universe("gosper-gun").after(3000).find("glider")
    times = sorted(match.time for match in stream)
    assert set(np.diff(times)) == {30}
    assert len({(match.direction, match.lane) for match in stream}) == 1

    boards = np.zeros((1000, 8, 8), np.uint8)
    boards[:, 0, [7, 0, 1]] = 1
    lp.game_of_life(boards, wrap=True)
    assert boards[:, [7, 0, 1], 0].all() and boards.sum() == 3000


@pytest.mark.parametrize("seed", range(40))
def test_it_is_a_set(seed):
    rng = random.Random(seed)
    ours = soup(rng)
    pattern = lp.Pattern(ours)
    for theirs in ours, soup(rng), ours | soup(rng), frozenset(list(ours)[::2]), frozenset():
        for operation in (getattr(operator, name) for name in OPERATORS):
            expected = operation(ours, theirs)
            for a, b in (
                (pattern, lp.Pattern(theirs)),
                (pattern, set(theirs)),
                (ours, lp.Pattern(theirs)),
            ):
                result = operation(a, b)
                assert (result if isinstance(result, bool) else set(result)) == expected
        assert (
            pattern.isdisjoint(lp.Pattern(theirs))
            == pattern.isdisjoint(list(theirs))
            == ours.isdisjoint(theirs)
        )
    assert isinstance(pattern, collections.abc.Set) and {ours: seed}[pattern] == seed
    assert list(pattern) == sorted(ours, key=lambda cell: cell[::-1]) and len(pattern) == len(ours)
    for cell in [
        *soup(rng),
        *ours,
        "ab",
        b"\1\0",
        None,
        (1, 2, 3),
        (2**70, 0),
        tuple(map(float, min(ours))),
    ]:
        assert (cell in pattern) == (cell in ours)


@pytest.mark.parametrize("seed", range(40))
def test_it_moves_and_evolves_as_a_set_does(seed):
    rng = random.Random(seed)
    cells, generations = soup(rng), rng.randrange(40)
    pattern = lp.Pattern(cells, rule="B36/S23")
    assert set(pattern.translated(5, -7)) == {(x + 5, y - 7) for x, y in cells}
    assert set(pattern.rotated(-270)) == {(-y, x) for x, y in cells}
    assert set(pattern.transformed("transpose")) == {(y, x) for x, y in cells}
    assert pattern.transformed("flip-vertical").translated(1, 2).canonical() == pattern.canonical()
    assert sorted(cell for it in pattern.components() for cell in it) == sorted(cells)
    history = [cells]
    for _ in range(generations):
        history.append(stepped(history[-1], births=(3, 6)))
    assert [set(it) for it in pattern.generations(generations + 1)] == history
    assert set(pattern.after(generations)) == history[-1]
    assert set(pattern.envelope(generations)) == set().union(*history)


@pytest.mark.parametrize("seed", range(20))
def test_rewinding_undoes_running_forwards(seed):
    rng = random.Random(seed)
    start = lp.Pattern()
    for at, name in enumerate(rng.choices(["glider", "lwss", "toad", "pulsar", "loaf"], k=4)):
        start |= lp.Pattern(name).rotated(90 * rng.randrange(4)).translated(200 * at, 0)
    generations = rng.randrange(150)
    assert start.after(generations).rewound(generations) == start


def test_it_keeps_its_rule_and_the_background_of_one_that_strobes():
    start = lp.Pattern("acorn", rule="B017/S01")
    odd = pickle.loads(pickle.dumps(start.after(1)))
    assert odd.after(1).after(7) == start.after(9) == lp.Universe(odd).after(8)
    assert lp.Pattern(odd.to_rle()).after(8) == start.after(9) and odd.rule == "B017/S01"
    assert (start | GLIDER).rule == start.rule and start.with_rule("Life").rule == "B3/S23"


@pytest.mark.filterwarnings("ignore::lifeplane.LossWarning")
def test_it_is_a_value():
    off_grid = lp.Pattern("3o!", rule="B3/S23:T8,8") | {(100, -(2**63))}
    for pattern in GLIDER.translated(2**62, -9), lp.Pattern(), off_grid:
        twins = pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)
        assert all(
            (it, it.rule, hash(it)) == (pattern, pattern.rule, hash(pattern)) for it in twins
        )
    with pytest.raises(lp.InputError, match="outside"):
        off_grid.after(1)
    with pytest.raises(AttributeError):
        GLIDER.population = 3


def test_it_says_what_it_is_and_shows_itself():
    assert (GLIDER.apgcode(), lp.Pattern("acorn").apgcode()) == ("xq4_153", None)
    assert GLIDER.identify().displacement == (1, 1) and GLIDER.bounds == (0, 0, 3, 3)
    assert str(GLIDER) == ".O.\n..O\nOOO" and GLIDER.to_rle().endswith("bo$2bo$3o!\n")
    assert repr(GLIDER) == "<Pattern under B3/S23: 5 cells in 3 x 3 at (0, 0)>"
    assert GLIDER._repr_png_().startswith(b"\x89PNG") and GLIDER.window(0, 2, 9, 9) == {
        (0, 2),
        (1, 2),
        (2, 2),
    }


def test_a_settled_identity_has_its_objects_even_after_pickling():
    identity, ash = lp.Pattern("r-pentomino").identify(), lp.Pattern("r-pentomino").after(1103)
    for twin in identity, pickle.loads(pickle.dumps(identity)), copy.deepcopy(identity):
        assert twin.objects == ash.objects() and twin == identity
    far = lp.Universe("r-pentomino").translated(2**61, 0).identify()
    assert far == identity and far.objects == ash.translated(2**61, 0).objects()
    assert lp.Universe("r-pentomino").translated(2**64, 0).identify().objects is None
    assert GLIDER.identify().objects == []


def test_a_match_is_four_values_and_a_ship_has_more():
    [match] = GLIDER.find("glider")
    twin = pickle.loads(pickle.dumps(match))
    assert twin == (0, 0, 0, "identity") and twin.direction == "south-east"
    assert (twin.lane, twin.time) == (match.lane, match.time) and "lane=" in repr(match)
    assert lp.Pattern("block").find("block")[0].lane is None


@pytest.mark.parametrize("kind", [lp.Pattern, lp.Universe])
def test_cells_go_in_and_out_in_bulk(kind):
    board = np.random.default_rng(1).integers(0, 2, (30, 50))
    board[0, 0] = board[-1, -1] = 1
    coordinates = np.argwhere(board)[:, ::-1]
    cells = kind.from_array(board)
    assert np.array_equal(cells.coordinates(), coordinates)
    assert np.array_equal(np.asarray(cells), board) and np.asarray(cells, bool).dtype == bool
    for given in (
        coordinates,
        coordinates.astype(">u2"),
        coordinates.astype("u8"),
        coordinates.tolist(),
    ):
        assert kind(given) == cells
    assert kind(map(iter, coordinates)) == kind(set(cells)) == kind(lp.Pattern(cells)) == cells

    moved = kind.from_array(scipy.sparse.csr_matrix(board), -7, 2**40)
    assert moved == cells.translated(-7, 2**40) and moved.window(moved.bounds) == moved
    assert np.array_equal(moved.to_sparse().toarray(), moved.to_array(moved.bounds))
    assert kind().coordinates().shape == (0, 2) and kind().window(kind().bounds) == kind()


def test_an_array_of_objects_holds_them_whole():
    values = [lp.Universe("gosper-gun").after(10**18), lp.Universe(GLIDER), GLIDER, GLIDER]
    assert np.array(values, object).tolist() == pd.DataFrame({"it": values}).it.tolist() == values
    assert np.asarray(GLIDER, object).item() is GLIDER


def test_a_cell_is_in_a_pattern_if_it_equals_one():
    far = lp.Pattern([(2**60, 0), (2**60 + 3, 0), (-(2**63), 0)])
    for x in Decimal(2**60 + 1), Decimal(2**60 + 3), -(2.0**63), 2.0**60, 0.5, np.nan, str(2**60):
        assert ((x, 0) in far) == ((x, 0) in set(far))


def test_the_two_types_mix():
    universe, block = lp.Universe(GLIDER), lp.Pattern("block")
    for operation in (getattr(operator, name) for name in "or_ and_ xor sub eq le ge".split()):
        assert operation(universe, block) == operation(GLIDER, block)
        assert operation(block, universe) == operation(block, GLIDER)
    assert block.window(np.array([0, 0, 1, 1])) == {(0, 0)}
    assert GLIDER.transformed("flip-x") == universe.transformed("flip-horizontal")


def test_a_cell_can_be_set_anywhere():
    universe = lp.Universe("block").after(7)
    for cell in (5, -5), (10**30, 1):
        universe.set(*cell)
        assert cell in universe and (universe.population, universe.generation) == (5, 7)
        universe.set(*cell, False)
    assert universe == lp.Pattern("block")


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: lp.Universe(np.ones((3, 3), int)), "from_array"),
        (lambda: lp.Pattern(np.ones((3, 2), bool)), "from_array"),
        (lambda: lp.Pattern([[0, 1, 0], [1, 1, 1]]), "from_array"),
        (lambda: lp.Pattern(scipy.sparse.eye(3)), "from_array"),
        (lambda: lp.Universe.from_array(2 * scipy.sparse.eye(3)), "row 0, column 0 holds 2"),
        (lambda: lp.Universe(b"3o!"), "from_bytes"),
        (lambda: lp.Universe.from_array("glider"), "Universe"),
        (lambda: lp.Universe.from_cells("glider"), "Universe"),
        (lambda: lp.Universe(lp.Universe()), "copy"),
        (lambda: lp.Pattern([(2**63, 0)]), "Universe"),
        (lambda: GLIDER.translated(2**63 - 1, 0), "Universe"),
        (lambda: GLIDER.after(10**20), "Universe"),
        (lambda: lp.Pattern("gosper-gun").after(10**15), "Universe"),
        (lambda: lp.Pattern(np.asarray(lp.Pattern("block"))), "from_array"),
        (lambda: GLIDER in GLIDER, "find"),
        (lambda: lp.Pattern((1, 2)), "not a pair"),
        (lambda: lp.game_of_life(GLIDER), "after"),
        (lambda: GLIDER.after(-1), "rewound"),
        (lambda: lp.Universe(GLIDER).after(-1), "rewound"),
        (lambda: lp.Pattern("acorn").rewound(1), r"cells at \(1, 0\)"),
        (lambda: (GLIDER | lp.Pattern("block").translated(-9, -9)).rewound(99), "collide"),
        (lambda: GLIDER.to_png(theme="blue"), "dark or light"),
    ],
)
def test_a_wrong_argument_names_the_call_that_was_wanted(call, advice):
    with pytest.raises((TypeError, lp.Error), match=advice):
        call()
