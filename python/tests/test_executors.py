"""A census spread over an executor."""

import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import lifeplane as lp


def test_a_cluster_that_loses_a_worker_gives_the_local_census():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        victim, killed_at = min(client.run(os.getpid).values()), []

        def kill_once(census):
            if not killed_at:
                killed_at.append(census.soups)
                os.kill(victim, signal.SIGKILL)

        spread = lp.census(
            40_000, seed="k_shown", executor=client.get_executor(), chunk=1000, progress=kill_once
        )
        assert victim not in client.run(os.getpid).values()
    assert 0 < killed_at[0] < 40_000
    assert spread == lp.census(40_000, seed="k_shown")


def test_only_so_many_chunks_are_in_flight():
    submitted, ahead = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            submitted.append(arguments)
            return super().submit(*arguments)

    def watch(census):
        ahead.append(len(submitted) - census.soups // 10)

    with Counting(2) as executor:
        lp.census(300, executor=executor, chunk=10, in_flight=4, progress=watch)
    assert len(submitted) == 30 and max(ahead) == 3


def test_a_failed_search_leaves_a_checkpoint_that_another_executor_completes(tmp_path):
    options = {
        "seed": "k_shown",
        "chunk": 50,
        "checkpoint": tmp_path / "saved.json",
        "resume": True,
    }
    with ThreadPoolExecutor(2) as executor, pytest.raises(ZeroDivisionError):
        lp.census(500, executor=executor, progress=lambda _: 1 / 0, **options)
    assert lp.Census.open(tmp_path / "saved.json").soups == 50
    with ProcessPoolExecutor(2) as executor:
        assert lp.census(500, executor=executor, **options) == lp.census(500, seed="k_shown")
