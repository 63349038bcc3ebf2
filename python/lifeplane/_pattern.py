"""The methods of the native `Pattern` that need not be quick. Most are those of a `Universe`."""

import functools
import itertools
from collections.abc import Callable, Iterator, Set
from typing import Any

from . import _values
from ._native import Pattern
from ._universe import Universe

__all__ = ["Pattern"]

_LENT = "identify objects find window to_array to_sparse __array__ to_png to_svg _repr_png_ animate"


def _lent(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def on_pattern(self: Pattern, *args: object, **kwargs: object) -> object:
        result = method(Universe(self), *args, **kwargs)
        return result.to_pattern() if isinstance(result, Universe) else result

    return on_pattern


@functools.wraps(Universe.from_array)
def _from_array(*args: Any, **kwargs: Any) -> Pattern:  # noqa: ANN401
    return Universe.from_array(*args, **kwargs).to_pattern()


def _generations(self: Pattern, count: int | None = None) -> Iterator[Pattern]:
    """This pattern and then each generation after it: `count` in all, or without end."""
    endless = itertools.accumulate(itertools.repeat(1), Pattern.after, initial=self)
    return itertools.islice(endless, count and _values.count("count", count, bits=63))


_methods = {name: _lent(getattr(Universe, name)) for name in _LENT.split()}
_methods |= {"from_array": staticmethod(_from_array), "generations": _generations}
for _name, _method in _methods.items():
    setattr(Pattern, _name, _method)
Set.register(Pattern)
