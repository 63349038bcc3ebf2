"""The methods of the native `Pattern` that need not be quick. Most are those of a `Universe`."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator, Set
from typing import Any

from . import _values
from ._native import Pattern
from ._universe import Universe

__all__ = ["Pattern"]

_LENT = (
    "identify objects find count replaced window to_array to_sparse save to_png to_svg _repr_png_ "
    "animate"
)


def _lent(method: Callable[..., Any], is_static: bool = False) -> Callable[..., Any]:
    """A method of `Universe` that takes and gives a `Pattern` in the place of one."""

    @functools.wraps(method)
    def lent(*args: Any, **kwargs: object) -> object:  # noqa: ANN401
        result = method(*args if is_static else (Universe(args[0]), *args[1:]), **kwargs)
        return result.to_pattern() if isinstance(result, Universe) else result

    signature = inspect.signature(method)
    if signature.return_annotation == "Universe":
        vars(lent)["__signature__"] = signature.replace(return_annotation="Pattern")
    return staticmethod(lent) if is_static else lent


def _generations(self: Pattern, count: int | None = None) -> Iterator[Pattern]:
    """This pattern and then each generation after it: `count` in all, or without end."""
    endless = itertools.accumulate(itertools.repeat(1), Pattern.after, initial=self)
    return itertools.islice(endless, count and _values.count("count", count, bits=63))


_methods = {name: _lent(getattr(Universe, name)) for name in _LENT.split()}
_methods |= {"from_array": _lent(Universe.from_array, is_static=True), "generations": _generations}
_methods["__array__"] = Universe.__array__  # It needs only `to_array`.
for _name, _method in _methods.items():
    setattr(Pattern, _name, _method)
Set.register(Pattern)
