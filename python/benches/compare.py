"""Times lifeplane against numpy and, if it is installed, Python's lifelib, in one process."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lifeplane as lp

RUNS = 9

# Our call and lifelib's, on a small pattern, its neighbour in a list, and its RLE.
SMALL_CALLS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "parse": (lambda p, _, rle: type(p)(rle), lambda p, _, rle: p.owner.pattern(rle)),
    "translate": (lambda p, *_: p.translated(17, -5), lambda p, *_: p.shift(17, -5)),
    "union": (lambda p, q, _: p | q, lambda p, q, _: p | q),
    "after(1)": (lambda p, *_: p.after(1), lambda p, *_: p[1]),
    "after(256)": (lambda p, *_: p.after(256), lambda p, *_: p[256]),
}

# Our operation and lifelib's, on a large pattern and a shifted copy of it.
LARGE_CALLS: dict[str, tuple[Callable[..., int], Callable[..., int]]] = {
    "shift": (lambda p, _: p.translated(7, -3).population, lambda p, _: p(7, -3).population),
    "turn": (lambda p, _: p.rotated(90).population, lambda p, _: p("rcw").population),
    "xor": (lambda p, q: (p ^ q).population, lambda p, q: (p ^ q).population),
}


def timed(work: Callable[[], int]) -> tuple[float, int]:
    start = time.perf_counter()
    population = work()
    return time.perf_counter() - start, population


def report(name: str, peer: str, runs: list[tuple[tuple[float, int], tuple[float, int]]]) -> None:
    if len({population for pair in runs for _, population in pair}) != 1:
        raise SystemExit(f"{name}: the populations differ: {runs}")
    ours, theirs = (statistics.median(pair[side][0] for pair in runs) for side in (0, 1))
    print(f"{name:32} {ours * 1e3:8.2f} ms   {peer} {theirs * 1e3:8.2f} ms {theirs / ours:7.1f}x")


def with_numpy(board: NDArray[Any], generations: int) -> int:
    height, width = board.shape
    shifts = [(y, x) for y in range(3) for x in range(3) if (y, x) != (1, 1)]
    for _ in range(generations):
        padded = np.pad(board, 1)
        neighbours = sum(padded[y : y + height, x : x + width] for y, x in shifts)
        board = ((neighbours == 3) | ((neighbours == 2) & (board == 1))).astype(np.uint8)
    return int(np.count_nonzero(board))


def with_lifeplane(board: NDArray[Any], generations: int) -> int:
    board = board.copy()
    lp.game_of_life(board, generations)
    return int(np.count_nonzero(board))


def against_numpy(generations: int) -> None:
    board = np.random.default_rng(1).integers(0, 2, (1024, 1024), np.uint8)
    ours, theirs = (
        (lambda: with_lifeplane(board, generations)),
        lambda: with_numpy(board, generations),
    )
    runs = [(timed(ours), timed(theirs)) for _ in range(RUNS)]
    report(f"1024x1024 array, {generations}", "numpy  ", runs)


def tori_against_numpy() -> None:
    def run() -> tuple[tuple[float, int], tuple[float, int]]:
        boards = np.random.default_rng(1).integers(0, 2, (10_000, 32, 32), np.uint8)

        def theirs() -> int:
            rows = boards + np.roll(boards, 1, 1) + np.roll(boards, -1, 1)
            total = rows + np.roll(rows, 1, 2) + np.roll(rows, -1, 2)
            return int(np.count_nonzero((total == 3) | ((total == 4) & (boards == 1))))

        def ours() -> int:
            lp.game_of_life(boards, wrap=True)
            return int(np.count_nonzero(boards))

        expected = timed(theirs)
        return timed(ours), expected

    report("10,000 tori of 32x32, 1", "numpy  ", [run() for _ in range(RUNS)])


def small_against_lifelib(rules: Any, kind: type, name: str) -> None:  # noqa: ANN401
    rng = random.Random(1)
    rows = ("".join(rng.choices("bo", k=6)) for _ in range(6 * 1000))
    texts = ["$".join(six) + "!" for six in zip(*[rows] * 6, strict=True)]

    def run(make: Callable[[str], Any], call: Callable[..., Any]) -> tuple[float, int]:
        patterns = [make(text) for text in texts]
        arguments = list(zip(patterns, patterns[1:] + patterns[:1], texts, strict=True))
        start = time.perf_counter()
        results = [call(*it) for it in arguments]
        return time.perf_counter() - start, sum(it.population for it in results)

    ours, theirs = SMALL_CALLS[name]
    runs = [(run(kind, ours), run(rules.lifetree(n_layers=1).pattern, theirs)) for _ in range(RUNS)]
    report(f"1,000 of {kind.__name__} {name}", "lifelib", runs)


def against_lifelib(rules: Any, pattern: str, generations: int) -> None:  # noqa: ANN401
    rle = lp.Universe(pattern).to_bytes().decode()

    def ours() -> int:
        return lp.Universe.from_bytes(rle.encode()).after(generations).population

    def theirs() -> tuple[float, int]:
        # A new tree has no memos of the last run. Making it is not counted.
        tree = rules.lifetree(n_layers=1)
        return timed(lambda: tree.pattern(rle)[generations].population)

    report(
        f"{pattern}, {generations:.3g}", "lifelib", [(timed(ours), theirs()) for _ in range(RUNS)]
    )


def large_against_lifelib(rules: Any, path: str, name: str) -> None:  # noqa: ANN401
    def run() -> tuple[tuple[float, int], tuple[float, int]]:
        # Each is loaded afresh, since lifelib remembers its results.
        ours, theirs = lp.Universe(path), rules.lifetree(n_layers=1, memory=4000).load(path)
        pairs = (ours, ours.translated(5, 9)), (theirs, theirs(5, 9))
        our_call, their_call = LARGE_CALLS[name]
        return timed(lambda: our_call(*pairs[0])), timed(lambda: their_call(*pairs[1]))

    report(f"ash of 4096x4096, {name}", "lifelib", [run() for _ in range(RUNS)])


def main() -> None:
    against_numpy(100)
    against_numpy(1)
    tori_against_numpy()
    try:
        import lifelib
    except ImportError:
        print("python-lifelib is not installed")
        return
    rules = lifelib.load_rules("b3s23")
    against_lifelib(rules, "gosper-gun", 2**30)
    against_lifelib(rules, "gosper-gun", 10**9)
    against_lifelib(rules, "lidka", 2**15)
    against_lifelib(rules, "soup:1024x1024:1", 2**13)
    for kind in lp.Pattern, lp.Universe:
        for name in SMALL_CALLS:
            small_against_lifelib(rules, kind, name)
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/ash.mc"
        lp.Universe("soup:4096x4096:4").after(1000).save(path)
        for name in LARGE_CALLS:
            large_against_lifelib(rules, path, name)


if __name__ == "__main__":
    main()
