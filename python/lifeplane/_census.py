"""The census of many soups, as a value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import _native
from ._notebook import table
from ._values import Path


class CensusRow(NamedTuple):
    """One kind of object. Its samples are the first soups that gave it, as patterns."""

    apgcode: str
    name: str | None
    count: int  # type: ignore[assignment]
    samples: list[str]


class Census:
    """What some of Catagolue's soups leave. `census` makes one, and this makes one of no soups.

    Two of the same seed, symmetry and rule add up exactly, in any order, unless they overlap.
    """

    __slots__ = ("_inner",)
    _inner: _native.Census

    def __init__(self, seed: str, symmetry: str = "C1", rule: str = "B3/S23") -> None:
        self._inner = _native.Census(seed, symmetry, rule)

    @classmethod
    def _of(cls, inner: _native.Census) -> Census:
        census = cls.__new__(cls)
        census._inner = inner
        return census

    @classmethod
    def open(cls, path: Path) -> Census:
        """Reads a file that `save`, a checkpoint or `lifeplane census -o` wrote."""
        return cls._of(_native.Census.open(path))

    @classmethod
    def from_json(cls, text: str) -> Census:
        """Reads what `to_json` or `lifeplane census --json` gave."""
        return cls._of(_native.Census.read(text.encode()))

    def to_json(self) -> str:
        """The saved form."""
        return self._inner.write().decode()

    def save(self, path: Path) -> None:
        """Writes the saved form atomically."""
        self._inner.save(path)

    @property
    def seed(self) -> str:
        """A soup's name is this followed by its index."""
        return self._inner.kind()[0]

    @property
    def symmetry(self) -> str:
        """The soups' symmetry, such as `C1`."""
        return self._inner.kind()[1]

    @property
    def rule(self) -> str:
        """The rule, in its standard spelling."""
        return self._inner.kind()[2]

    @property
    def soups(self) -> int:
        """How many soups it covers."""
        return self._inner.totals()[0]

    @property
    def ranges(self) -> list[range]:
        """Their indices."""
        return [range(*it) for it in self._inner.ranges()]

    @property
    def unsettled(self) -> int:
        """How many grew for ever or stayed undecided."""
        return self._inner.totals()[1]

    @property
    def counts(self) -> Counter[str]:
        """How many there are of each apgcode, commonest first."""
        return Counter({row[0]: row[2] for row in self._inner.rows()})

    def rows(self) -> list[CensusRow]:
        """Each kind of object, commonest first. `pandas.DataFrame` takes them as they are."""
        return [CensusRow(*it[:3], [self._soup(at) for at in it[3]]) for it in self._inner.rows()]

    def undecided(self) -> Iterator[str]:
        """The soups that stayed undecided, as patterns."""
        return (self._soup(index) for it in self._inner.undecided() for index in range(*it))

    def _soup(self, index: int) -> str:
        return f"soup:{self.symmetry}:{self.seed}{index}"

    def __add__(self, other: Census) -> Census:
        if not isinstance(other, Census):
            return NotImplemented
        return self._of(self._inner.merged(other._inner))

    def __radd__(self, other: int) -> Census:
        # `sum` starts from 0.
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Census) else NotImplemented

    def __reduce__(self) -> tuple[Callable[[str], Census], tuple[str]]:
        return Census.from_json, (self.to_json(),)

    def __str__(self) -> str:
        return str(self._inner)

    def _summary(self) -> str:
        kind = f"{self.symmetry} soups of {self.seed!r} under {self.rule}"
        return f"{self.soups:,} {kind}, {self.unsettled:,} unsettled"

    def __repr__(self) -> str:
        return f"<Census of {self._summary()}>"

    def _repr_html_(self) -> str:
        total = self.counts.total()
        rows = (
            (it.count, f"{it.count / total:.4%}", it.name, it.apgcode, it.samples[0])
            for it in self.rows()
        )
        return table(self._summary(), ["count", "share", "name", "apgcode", "sample"], rows)
