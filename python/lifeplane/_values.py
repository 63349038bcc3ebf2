"""Small values, and the checks on arguments."""

import operator
import os
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex, TypeAlias

from ._errors import InputError, LimitError

Path: TypeAlias = str | os.PathLike[str]
Window: TypeAlias = tuple[int, int, int, int]


class Rect(NamedTuple):
    """A rectangle of cells. `x` grows rightwards and `y` downwards."""

    x: int
    y: int
    width: int
    height: int


def count(name: str, value: SupportsIndex, least: int = 0, bits: int | None = None) -> int:
    """An integer argument, which must be at least `least` and fit in so many bits."""
    number = operator.index(value)
    if number < least:
        raise InputError(f"{name} must be at least {least}")
    if bits is not None and number.bit_length() > bits:
        raise LimitError(f"{name} must be less than 2**{bits}")
    return number


def rect(x: SupportsIndex, y: int, width: int, height: int) -> Rect:
    return Rect(
        operator.index(x), operator.index(y), count("width", width), count("height", height)
    )


def window_of(
    x: int | Window | None, y: int | None, width: int | None, height: int | None
) -> Rect | None:
    """A window that is given as four numbers or as one rectangle, unless nothing is given."""
    if y is None and width is None and height is None and isinstance(x, Iterable | None):
        return None if x is None else rect(*x)
    if not isinstance(x, SupportsIndex) or y is None or width is None or height is None:
        raise TypeError("give all of x, y, width and height, or one rectangle such as bounds")
    return rect(x, y, width, height)
