"""LifeHistory's layers."""

import pickle
from pathlib import Path

import pytest

import lifeplane as lp

WALLED = b"x = 3, y = 2, rule = LifeHistory\n2AB$2AF!"


def test_each_layer_is_read_and_set():
    blinker = lp.Universe("3o!").with_layer("start", [(1, 0)]).with_layer("walls", [(6, 0)])
    later = blinker.after(10**20 + 1)
    assert later.to_bytes().endswith(b"LifeHistory\n.A$BEB3.F$.A!\n")
    assert later.layer("envelope").population == 5
    assert later.layer("marks").cells() == [(1, 0)]
    assert not later.with_history(False).layer("marks")
    with pytest.raises(lp.InputError, match="no layer"):
        later.layer("trail")
    with pytest.raises(lp.InputError, match="cannot obey walls"):
        later.identify()


def test_walls_are_obeyed_or_their_loss_is_told():
    with pytest.warns(lp.LossWarning, match="history=True"):
        assert not lp.Universe.from_bytes(WALLED).after(2)
    with pytest.warns(lp.LossWarning, match="a Pattern has no walls"):
        assert lp.Pattern(WALLED.decode()).after(2).population == 4


@pytest.mark.parametrize("history", [False, True])
def test_a_pickle_keeps_the_layers(history):
    block = lp.Universe.from_bytes(WALLED, history=True).with_history(history)
    back = pickle.loads(pickle.dumps(block))
    assert (back.has_history, back.layer("envelope").population) == (history, 4 + history)
    assert not back.after(2)


def test_a_pickle_from_the_first_release_with_layers_opens_whole():
    block = pickle.loads((Path(__file__).parent / "saved/history-1.pickle").read_bytes())
    assert block.has_history and block.to_bytes().endswith(b"2AB$2AF!\n")


def test_identify_gives_the_box_of_a_gun():
    gun = lp.Universe("gosper-gun", history=True).identify()
    assert gun.envelope == pickle.loads(pickle.dumps(gun)).envelope == (0, 0, 36, 9)
    assert lp.Universe("glider").identify().envelope is None
