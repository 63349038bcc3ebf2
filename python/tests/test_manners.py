"""The GIL, threads, Ctrl-C, pipes and fork."""

import contextlib
import importlib.metadata
import multiprocessing
import os
import signal
import subprocess
import sys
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
        lambda: chaos().after(10**15),
        lambda: chaos().to_pattern().after(10**15),
        lambda: chaos().to_pattern().envelope(10**15),
    ):
        with interrupted():
            call()
    assert np.array_equal(board, before)


@contextlib.contextmanager
def ticking(handler, seconds):
    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("call", ["advance", "after", "identify"])
def test_a_signal_handler_may_read_the_universe_and_finds_no_new_thread(call):
    universe, seen = chaos(), []
    threads = set(os.listdir("/proc/self/task"))

    def look(*_):
        signal.setitimer(signal.ITIMER_REAL, 0)
        seen.append((universe.population > 0, set(os.listdir("/proc/self/task")) <= threads))
        raise KeyboardInterrupt

    with ticking(look, 0.1):
        getattr(universe, call)(10**15)
    assert seen == [(True, True)]


@pytest.mark.parametrize("shape", [(3001, 3003), (3001, 55, 57)])
@pytest.mark.parametrize("generations", [1, 16, 17])
def test_a_board_is_as_it_was_if_a_signal_handler_raises(generations, shape):
    start = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    board = start.copy()

    def raise_once_changed(_, frame):
        if frame.f_code.co_name in ("game_of_life", "advance_in_place") and not np.array_equal(
            board[:9], start[:9]
        ):
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    with ticking(raise_once_changed, 1e-4):
        lp.game_of_life(board, generations)
    assert np.array_equal(board, start)


def test_progress_is_called_on_the_callers_thread():
    threads = []

    def note_twice(_):
        threads.append(threading.current_thread())
        if len(threads) == 2:
            raise StopIteration

    with pytest.raises(StopIteration):
        lp.census(10**12, seed="k_shown", progress=note_twice)
    assert threads == [threading.current_thread()] * 2


@pytest.mark.parametrize(
    "call",
    ["lp.Universe('soup:99x99:1', rule='B34/S34:T99,99').advance(10**15)", "lp.census(10**12)"],
)
def test_a_daemon_thread_is_silent_when_the_interpreter_exits(call):
    script = f"""
import threading, time, lifeplane as lp
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.3)
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.2)
time.slow = Slow()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_animation_is_written_through_a_pipe(tmp_path):
    animation, pipe = lp.Universe("glider").animate(2), tmp_path / "pipe.gif"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        animation.save(pipe)
        assert reader.read() == animation.gif
    assert pipe.is_fifo()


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


def test_the_package_has_its_licences_and_a_readme():
    package = importlib.metadata.distribution("lifeplane")
    assert "Apache License" in package.read_text("licenses/LICENSE-APACHE")
    assert "Permission is hereby granted" in package.read_text("licenses/LICENSE-MIT")
    assert "import lifeplane as lp" in package.read_text("METADATA")
