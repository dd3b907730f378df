"""What the custom properties of a tile, object or layer say about walking on it."""

import math
from typing import NamedTuple

from ...costs import WALL
from ...errors import WaygridError, quote
from ..cost_table import cost_of
from .document import Json, properties

_BLOCKING = ("collides", "collide", "collision", "collidable", "solid", "blocked")
_OPEN = ("walkable", "passable")
_TRUTHS = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(("false", "0", "no"), False)


class Marks(NamedTuple):
    collides: bool | None = None
    walkable: bool | None = None
    cost: float | None = None

    @classmethod
    def of(cls, owner: Json, label: str) -> "Marks":
        found = {
            name: value for name, value in properties(owner).items() if value not in ("", None)
        }
        blocking = [_truth(found[name], name, label) for name in _BLOCKING if name in found]
        opening = [_truth(found[name], name, label) for name in _OPEN if name in found]
        return cls(
            any(blocking) if blocking else None,
            all(opening) if opening else None,
            cost_of(found["cost"], label) if "cost" in found else None,
        )

    def over(self, inherited: "Marks") -> "Marks":
        """These marks, and the inherited ones where these are silent."""
        return Marks(
            inherited.collides if self.collides is None else self.collides,
            inherited.walkable if self.walkable is None else self.walkable,
            inherited.cost if self.cost is None else self.cost,
        )

    @property
    def price(self) -> float:
        """NaN if the marks give none."""
        if self.collides or self.walkable is False:
            return WALL
        return math.nan if self.cost is None else self.cost

    @property
    def is_open(self) -> bool:
        return self.collides is False or self.walkable is True


def _truth(value: object, name: str, label: str) -> bool:
    truth = _TRUTHS.get(str(value).strip().lower())  # an untyped property is a string
    if truth is None:
        raise WaygridError(f"{name} on {quote(label)} must be true or false, not {quote(value)}")
    return truth
