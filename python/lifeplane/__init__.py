"""Conway's Game of Life on an infinite board.

>>> import lifeplane as lp
>>> lp.Universe("gosper-gun").after(10**18).population
166666666666666713
"""

from ._board import game_of_life
from ._census import Census, CensusRow
from ._errors import (
    Error,
    FileError,
    InputError,
    LimitError,
    LossWarning,
    NotFoundError,
    OutOfMemoryError,
)
from ._identity import Identity, Prediction
from ._native import VERSION
from ._notebook import Animation
from ._objects import Match, Object
from ._pattern import Pattern
from ._search import census
from ._universe import RunResult, Universe
from ._values import Rect
from ._viewer import Viewer

__version__: str = VERSION

__all__ = [
    "Animation",
    "Census",
    "CensusRow",
    "Error",
    "FileError",
    "Identity",
    "InputError",
    "LimitError",
    "LossWarning",
    "Match",
    "NotFoundError",
    "Object",
    "OutOfMemoryError",
    "Pattern",
    "Prediction",
    "Rect",
    "RunResult",
    "Universe",
    "Viewer",
    "census",
    "game_of_life",
]

# Pickles then name the public module, and so outlive any change to the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
