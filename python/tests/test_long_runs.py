"""Runs and searches that are stopped and resumed."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lifeplane as lp

FILES = {"checkpoint": "saved.mc", "resume": True, "series": "rows.csv"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one():
    start = "lp.Universe('soup:200x200:1', engine='sparse')"
    job = f"import lifeplane as lp; {start}.run(6000, every=3, checkpoint_every=0.01, **{FILES})"
    saved, reached = Path("saved.mc"), [0]
    for _ in range(6):
        with subprocess.Popen([sys.executable, "-c", job]) as child:
            while not saved.exists() or lp.Universe(saved).generation <= reached[-1]:
                assert child.poll() is None
                time.sleep(0.003)
            child.kill()
        reached.append(lp.Universe(saved).generation)
    subprocess.run([sys.executable, "-c", job], check=True)
    whole = lp.Universe("soup:200x200:1").run(6000, series="whole.csv", every=3)
    assert reached[-1] < 6000 and lp.Universe(saved) == whole.universe
    assert Path("rows.csv").read_text() == Path("whole.csv").read_text()


@pytest.mark.skipif(not shutil.which("lifeplane"), reason="the command is not on the PATH")
def test_the_command_and_python_resume_each_other():
    command = "lifeplane run acorn --to 200 --checkpoint saved.mc --resume --series rows.csv"
    lp.Universe("acorn").run(to=100, **FILES)
    subprocess.run(command.split(), check=True)
    lp.Universe("acorn").run(to=300, **FILES)
    lp.Universe("acorn").run(to=300, series="whole.csv")
    assert Path("rows.csv").read_text() == Path("whole.csv").read_text()


def test_a_time_limit_or_an_error_in_progress_stops_a_run_and_saves_it():
    endless = lp.Universe("gosper-gun", engine="sparse")
    stopped = endless.run(10**9, time_limit=0.05, **FILES)
    assert stopped.stopped == "time-limit" and stopped.universe == lp.Universe("saved.mc")
    with pytest.raises(ZeroDivisionError):
        endless.run(10**9, progress=lambda *_: 1 / 0, **FILES)
    assert lp.Universe("saved.mc").generation > stopped.universe.generation
    assert lp.Universe("acorn").identify(time_limit=0).details["reason"] == "time"


def test_a_search_locks_its_checkpoint():
    def search(**more):
        return lp.census(100, seed="k_shown", checkpoint="saved.json", resume=True, **more)

    with pytest.raises(lp.InputError, match="too small"):
        search(rule="B3/S23:T10,10")
    with pytest.raises(lp.FileError, match="another run"):
        search(progress=lambda _: search())
    assert search() == lp.census(100, seed="k_shown")


@pytest.mark.skipif(sys.platform != "linux", reason="it takes fork")
def test_a_forked_worker_does_not_keep_the_lock_of_a_killed_search():
    job = """if True:
        import concurrent.futures, multiprocessing, os, lifeplane as lp
        pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        kill = lambda _: os.kill(os.getpid(), 9)
        lp.census(9, executor=pool, chunk=1, checkpoint="saved.json", progress=kill)"""
    with subprocess.Popen([sys.executable, "-c", job], start_new_session=True) as child:
        try:
            assert child.wait() == -9
            assert lp.census(9, checkpoint="saved.json", resume=True).soups == 9
        finally:
            os.killpg(child.pid, 9)
