"""The objects in a pattern, and the places where one is found."""

from typing import NamedTuple

from ._native import Pattern


class Object(NamedTuple):
    """A still life, oscillator or spaceship where it lies, and how far it moves in its period."""

    cells: Pattern
    name: str | None
    apgcode: str
    period: int
    displacement: tuple[int, int]


class _Place(NamedTuple):
    x: int
    y: int
    phase: int
    symmetry: str


class Match(_Place):
    """Where an object was found: the top left corner of its cells, its phase and its symmetry.

    A ship also has these, which are no part of the tuple; `vars` gives them as a dictionary.
    """

    direction: str | None = None
    """The point of the compass that it heads for, such as `"south-east"`."""

    lane: int | None = None
    """Ships of one kind, direction and lane pass through the very same cells."""

    time: int | None = None
    """They follow each other by the difference of their times. A `Pattern` is at generation 0."""

    def __repr__(self) -> str:
        flight = "".join(f", {key}={value!r}" for key, value in vars(self).items())
        return f"{super().__repr__()[:-1]}{flight})"


def match_of(found: tuple[int, int, int, str, str | None, int | None, int | None]) -> Match:
    match = Match(*found[:4])
    if found[4] is not None:
        match.direction, match.lane, match.time = found[4:]
    return match
