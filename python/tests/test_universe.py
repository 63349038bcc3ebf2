"""Universes as values, in files and in notebooks."""

import copy
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lifeplane as lp

FAR = 10**30
SAVED = Path(__file__).parent / "saved"


def test_the_tour():
    board = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]], dtype=np.uint8)
    glider = lp.Universe.from_array(board)
    lp.game_of_life(board)
    assert board.tolist() == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    assert glider.after(400).to_array(100, 100, 3, 3).tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]

    gun = lp.Universe("gosper-gun")
    far = gun.after(10**18)
    assert far.population == 166_666_666_666_666_713 and gun.generation == 0
    assert (far | far.translated(10**30, 0)).population == 2 * far.population
    assert pickle.loads(pickle.dumps(far)) == far
    assert (gun.identify().kind, gun.identify().period) == ("gun", 30)

    halves = lp.census(500, seed="k_shown") + lp.census(500, seed="k_shown", first=500)
    assert halves == lp.census(1000, seed="k_shown")
    assert halves.counts["xs4_33"] > halves.counts["xq4_153"]


def test_the_operators_and_symmetries_are_those_of_sets_at_any_distance():
    ours = {(0, 0), (1, 2), (-FAR, 7), (2**63, -(2**63) - 1)}
    theirs = {(1, 2), (5, FAR), (-FAR, 7)}
    a, b = lp.Universe.from_cells(ours), lp.Universe.from_cells(theirs)
    assert [set(it) for it in (a | b, a & b, a ^ b, a - b, a - a)] == [
        ours | theirs,
        ours & theirs,
        ours ^ theirs,
        ours - theirs,
        set(),
    ]
    assert a & b <= a and not a <= b and (-FAR, 7) in a and (FAR, 7) not in a
    assert set(a.rotated(90)) == set(a.rotated(-270)) == {(-y, x) for x, y in ours}
    assert set(a.transformed("flip-horizontal")) == {(-x, y) for x, y in ours}
    assert set(a.transformed("anti-transpose")) == {(-y, -x) for x, y in ours}
    assert a.window(-FAR, 0, FAR + 1, 8).cells() == [(0, 0), (-FAR, 7)]


def test_arrays_keep_their_place_and_margins():
    board = np.zeros((5, 7), bool)
    board[2, 3:6] = True
    blinker = lp.Universe.from_array(np.asfortranarray(board), FAR, -3)
    assert blinker.bounds == (FAR + 3, -1, 3, 1)
    assert np.array_equal(blinker.to_array(FAR, -3, 7, 5, dtype=bool), board)
    assert blinker.to_array().tolist() == [[1, 1, 1]] and lp.Universe().to_array().shape == (0, 0)
    pairs = np.array([[0, 1], [1, 1]])
    assert lp.Universe.from_array(pairs).cells() == [(1, 0), (0, 1), (1, 1)]
    assert lp.Universe.from_cells(np.tile(pairs, (3, 1))) == lp.Universe.from_cells(pairs)
    assert lp.Universe.from_cells(pairs).cells() == [(0, 1), (1, 1)]


def test_no_cell_is_lost_off_a_bounded_grid_without_a_word():
    full = lp.Universe.from_array(np.ones((4, 4)), rule="B/S8:T4,4")
    assert full.bounds == (-2, -2, 4, 4) and full.after(1).population == 16
    with pytest.raises(lp.InputError, match="outside"):
        lp.Universe.from_cells([(3, 3)], rule="B3/S23:T4,4")
    with pytest.raises(lp.InputError, match="row 0, column 1 holds 0\\.5"):
        lp.Universe.from_array(np.array([[1, 0.5]]))


@pytest.mark.parametrize("name", ["rle", "cells", "lif", "mc", "json", "csv", "npy", "rle.gz"])
def test_every_format_comes_back(tmp_path, name):
    acorn = lp.Universe.from_array(lp.Universe("acorn").to_array())
    acorn.save(tmp_path / f"a.{name}")
    assert lp.Universe(tmp_path / f"a.{name}") == acorn
    assert lp.Universe.from_bytes(acorn.to_bytes(name.removesuffix(".gz"))) == acorn


def test_what_a_format_loses_is_a_warning():
    with pytest.warns(lp.LossWarning):
        lp.Universe("glider").after(40).to_bytes("cells")


def test_finding_and_replacing():
    ash = lp.Universe("acorn").after(5206)
    assert len(ash.find("glider")) == ash.count("glider") == 13
    assert ash.replaced("glider", lp.Universe()).population == 633 - 5 * 13
    assert lp.Universe("block").translated(FAR, 2).find("block") == [(FAR, 2, 0, "identity")]


def test_a_series_is_a_data_frame_and_an_identity_predicts():
    frame = pd.DataFrame(lp.Universe("diehard").series(130, 50))
    assert frame.values.tolist() == [[0, 7], [50, 24], [100, 23], [130, 0]]
    assert lp.Universe("gosper-gun").identify().at(10**18).population == 166_666_666_666_666_713
    acorn = lp.Universe("acorn").identify()
    assert copy.deepcopy(acorn).at(6000).population == 633
    assert (acorn.lifespan, acorn.census["xq4_153"], acorn.details["population"]) == (5206, 13, 633)


def values():
    far = lp.Universe("glider", rule="B36/S23").after(FAR)
    torus = lp.Universe("acorn").translated(-10, -10).with_rule("B3/S23:T20,20").after(9)
    return far, torus, lp.census(20, seed="k_shown"), lp.Universe("glider").identify()


def test_pickles_open_whole_even_from_the_first_release():
    now = values()
    for data in pickle.dumps(now), (SAVED / "values-1.pickle").read_bytes():
        far, torus, census, identity = pickle.loads(data)
        assert (far, torus, census, identity.apgcode) == (*now[:3], "xq4_153")
        assert (far.generation, far.rule, far.name) == (FAR, "B36/S23", "glider")
        assert (torus.generation, torus.rule) == (9, "B3/S23:T20,20")
        assert b"lifeplane._" not in data


def test_a_notebook_gets_pictures_and_tables_in_which_text_stays_text(tmp_path):
    gun = lp.Universe("gosper-gun")
    assert gun._repr_png_().startswith(b"\x89PNG") and lp.Universe()._repr_png_()
    assert "<svg" in gun.to_svg() and "<td>glider</td>" in gun.identify()._repr_html_()
    page = lp.census(5, seed="<script>")._repr_html_()
    assert "<td>block</td>" in page and "<script>" not in page
    animation = gun.animate(30)
    animation.save(tmp_path / "gun.gif")
    assert (tmp_path / "gun.gif").read_bytes().startswith(b"GIF89a")
    assert "data:image/gif" in animation._repr_html_()


def test_pictures_are_the_commands_and_a_notebook_shows_the_core(tmp_path):
    far = lp.Universe("gosper-gun").after(10**18)
    assert far._repr_png_() == far.to_png(frame="core", caption=True) != far.to_png()
    synthesis = lp.Universe("glider") | lp.Universe("block").translated(99, 99)
    assert synthesis._repr_png_() == synthesis.to_png(caption=True)
    flags = "-g 1e18 --size 512 --frame core --caption --theme light -o".split()
    look = {"frame": "core", "caption": True, "theme": "light"}
    for name, data in ("a.png", far.to_png(**look)), ("a.gif", far.animate(**look).gif):
        subprocess.run(["lifeplane", "render", "gosper-gun", *flags, tmp_path / name], check=True)
        assert data == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("call", "built_in"),
    [
        (lambda: lp.Universe("gosper-gum"), ValueError),
        (lambda: lp.Universe("missing.rle"), FileNotFoundError),
        (lambda: lp.Universe("3o?!"), ValueError),
        (lambda: lp.Universe("glider", engine="quick"), ValueError),
        (lambda: lp.Universe("glider").after(-1), ValueError),
        (lambda: lp.Universe("glider").after(10**1001), OverflowError),
        (lambda: lp.Universe("glider").series(10**15), OverflowError),
        (lambda: lp.Universe("glider").to_array(0, 0, 10**9, 10**9), OverflowError),
        (lambda: lp.Universe("glider").to_png(10**6), OverflowError),
        (lambda: lp.Universe("glider").save("no/such/folder.rle"), OSError),
        (lambda: lp.Universe("gosper-gun").after(10**18).cells(), OverflowError),
        (lambda: lp.Universe("soup:4096x4096:1", memory=10**5), MemoryError),
        (lambda: lp.census(1, seed="a") + lp.census(1, seed="a"), ValueError),
        (lambda: lp.census(2, first=2**64 - 1), OverflowError),
    ],
)
def test_each_error_is_ours_and_a_built_in_one(call, built_in):
    with pytest.raises(built_in) as caught:
        call()
    assert isinstance(caught.value, lp.Error)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value) != ""


def test_an_image_that_is_mostly_alive_can_be_inverted():
    image = b"P1 3 2 1 1 1 1 0 1"
    with pytest.warns(lp.LossWarning, match="invert"):
        assert lp.Universe.from_bytes(image).population == 5
    assert lp.Universe.from_bytes(image, invert=True) == lp.Universe.from_cells([(1, 1)])
