"""The GIL, Ctrl-C and fork."""

import contextlib
import multiprocessing
import signal
import threading

import numpy as np
import pytest

import lifeplane as lp


@contextlib.contextmanager
def interrupted():
    """Sends Ctrl-C from another thread, which can only run if the GIL has been released."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        yield
    timer.join()


def chaos():
    return lp.Universe("soup:256x256:1", rule="B34/S34:T256,256")


def test_an_interrupted_universe_is_valid_at_its_generation():
    universe = chaos()
    with interrupted():
        universe.advance(10**15)
    assert universe.generation > 0 and universe == chaos().after(universe.generation)


def test_other_long_calls_can_be_interrupted():
    board = chaos().to_array()
    before = board.copy()
    for call in (
        lambda: lp.game_of_life(board, 10**15, rule="B34/S34"),
        lambda: chaos().identify(10**15),
        lambda: chaos().series(10**15, 10**8),
        lambda: chaos().animate(1000, 10**9),
    ):
        with interrupted():
            call()
    assert np.array_equal(board, before)


def test_an_interrupted_census_resumes_from_its_checkpoint(tmp_path):
    with interrupted():
        lp.census(10**12, seed="k_shown", checkpoint=tmp_path / "saved.json")
    saved = lp.Census.open(tmp_path / "saved.json")
    soups = saved.ranges[-1].stop + 10
    resumed = lp.census(soups, checkpoint=tmp_path / "saved.json", resume=True)
    assert resumed == lp.census(soups, seed="k_shown")
    with pytest.raises(lp.InputError, match="resume=True"):
        lp.census(soups, checkpoint=tmp_path / "saved.json")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_a_universe_whose_threads_have_started_goes_on_after_fork(engine):
    universe = lp.Universe("soup:1024x1024:1", engine=engine, threads=2)
    universe.advance(256)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(universe.after(256).population), daemon=True)
    child.start()
    assert ours.poll(120) and ours.recv() == universe.after(256).population
    child.join()
