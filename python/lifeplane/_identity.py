"""What a pattern has been proved to be."""

import copy
import functools
import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native
from ._errors import InputError
from ._notebook import table
from ._objects import Object
from ._values import Rect, count

_DECIMAL_STRINGS = ("population", "min_population", "max_population", "lane")


class Prediction(NamedTuple):
    """A pattern at one generation. `ships` is how many have left, if it has streams."""

    population: int
    bounds: Rect | None
    ships: int | None


@dataclass(frozen=True, repr=False)
class Identity:
    """The answer of `Universe.identify`. What does not apply to its kind is `None` or empty."""

    details: dict[str, Any]
    """What `lifeplane identify --json` prints but the objects and the envelope.

    Decimal strings are integers.
    """

    _proof: _native.Identity | None = field(default=None, compare=False)

    @property
    def kind(self) -> str:
        """still-life, oscillator, spaceship, dies, settles, gun, puffer, rake, grows, undecided."""
        return str(self.details["kind"])

    @property
    def period(self) -> int | None:
        """The period of the whole, or of its gun or engines."""
        return self.details.get("period")

    @property
    def displacement(self) -> tuple[int, int] | None:
        """How far it, or its engine, moves in a period."""
        return self.details.get("displacement")

    @property
    def lifespan(self) -> int | None:
        """The generation at which it has died or settled."""
        return self.details.get("lifespan")

    @property
    def apgcode(self) -> str | None:
        """The code of a still life, oscillator or spaceship."""
        return self.details.get("apgcode")

    @property
    def name(self) -> str | None:
        """Its common name."""
        return self.details.get("name")

    @property
    def census(self) -> dict[str, int]:
        """How many there are of each apgcode in its ash, or in one period of its debris."""
        rows = self.details.get("census", self.details.get("debris", []))
        return {row["apgcode"]: row["count"] for row in rows}

    @functools.cached_property
    def objects(self) -> list[Object] | None:
        """The objects of its ash, where they lie at its lifespan.

        It is `None` if some lie beyond 64 bits, or for a pickle from before they were kept.
        """
        if self._proof is None:
            return None if self.kind == "settles" else []
        found = self._proof.objects()
        return None if found is None else [Object(*it) for it in found]

    @functools.cached_property
    def envelope(self) -> Rect | None:
        """The box round the envelope of a still life, an oscillator or a gun without its streams.

        It is `None` for any other kind, and for a pickle from before it was kept.
        """
        box = self._proof and self._proof.envelope()
        return Rect(*box) if box else None

    @property
    def streams(self) -> list[dict[str, Any]]:
        """The ships that it sends out, a stream for each lane."""
        return list(self.details.get("streams", []))

    def at(self, generation: int) -> Prediction | None:
        """The pattern so many generations on, by arithmetic, or `None` if it is undecided."""
        if self._proof is None:
            raise InputError("a pickle keeps the answer but not its proof: identify it again")
        found = self._proof.at(count("generation", generation))
        return found and Prediction(found[0], found[1] and Rect(*found[1]), found[2])

    def __reduce__(self) -> tuple[type["Identity"], tuple[dict[str, Any]], dict[str, Any]]:
        return Identity, (self.details,), {"objects": self.objects, "envelope": self.envelope}

    def __copy__(self) -> "Identity":
        return self._with(self.details)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Identity":
        return self._with(copy.deepcopy(self.details, memo))

    def _with(self, details: dict[str, Any]) -> "Identity":
        other = Identity(details)
        vars(other).update(vars(self), details=details)
        return other

    def __repr__(self) -> str:
        return f"<Identity {', '.join(f'{key}={value!r}' for key, value in self._facts())}>"

    def _facts(self) -> list[tuple[str, Any]]:
        facts = (it for it in self.details.items() if not isinstance(it[1], list | None))
        return sorted(facts, key=lambda it: it[0] != "kind")

    def _repr_html_(self) -> str:
        tables = [table(self.kind, [], (it for it in self._facts() if it[0] != "kind"))]
        for caption, rows in self.details.items():
            if isinstance(rows, list) and rows:
                head = [key for key, value in rows[0].items() if not isinstance(value, list)]
                tables.append(table(caption, head, ([row[key] for key in head] for row in rows)))
        return "".join(tables)


def of_proof(proof: _native.Identity) -> Identity:
    details = json.loads(proof.to_json(), object_hook=_with_integers)
    # They would make the answers for one pattern in two places unequal.
    details.pop("objects", None)
    details.pop("envelope", None)
    return Identity(details, proof)


def _with_integers(fields: dict[str, Any]) -> dict[str, Any]:
    fields.update((key, int(fields[key])) for key in _DECIMAL_STRINGS if key in fields)
    if "displacement" in fields:
        fields["displacement"] = tuple(fields["displacement"])
    if "ship" in fields:
        fields["ship"] = [(int(x), int(y)) for x, y in fields["ship"]]
    return fields
