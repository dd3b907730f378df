"""Reads the custom properties that say how a tile, object or layer is walked on: its marks.

Tiled gives no property a meaning. The names here are the conventions of the engines that load it.
"""

import math
from typing import Any, NamedTuple

from ..._inputs.costs import WALL
from ...errors import WaygridError
from ..cost_table import cost_of
from .document import Json, Property, properties
from .project import Project

_BLOCKING = ("collides", "collide", "collision", "collidable", "solid", "blocked")
_OPEN = ("walkable", "passable")
_BRIDGE_NAMES = ("bridge", "bridges")
_TRUTHS = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(
    ("false", "0", "no", "none"), False
)


class Unclear(NamedTuple):
    """A property with a known name and a value that cannot be read, such as collision=full."""

    name: str
    value: str
    owner: str

    @property
    def key(self) -> str:
        """What the options call everything that has this value. They split lists at , and ;."""
        return f"{self.name}:{self.value}".replace(",", "+").replace(";", "+")

    @property
    def is_cost(self) -> bool:
        return self.name == "cost"


class Marks(NamedTuple):
    """What an owner's properties say. None means that they say nothing about it."""

    blocks: bool | None = None
    is_floor: bool = False  # it is called walkable, which says more than that it does not collide
    cost: float | None = None
    bridge: bool | None = None
    unclear: tuple[Unclear, ...] = ()

    def over(self, inherited: "Marks") -> "Marks":
        """These marks, and the inherited ones where these say nothing."""
        keeps_own = self.blocks is not None or bool(self.bridge)  # a bridge inherits no wall
        blocks = self.blocks if keeps_own else inherited.blocks
        still_unclear = (
            item
            for item in inherited.unclear
            if (self.cost is None if item.is_cost else not keeps_own)
        )
        return Marks(
            blocks,
            not blocks and (self.is_floor or inherited.is_floor),
            inherited.cost if self.cost is None else self.cost,
            inherited.bridge if self.bridge is None else self.bridge,
            (*self.unclear, *still_unclear),
        )

    def on_layer(self, layer: "Marks") -> "Marks":
        """A tile's marks where it lies on a layer.

        The layer decides whether the tile blocks, because one tile is used in many places: the
        same leaves are a hedge on the ground and a treetop overhead. The tile keeps its own cost.
        """
        merged = self.over(layer)
        if self.bridge:
            return merged
        if layer.blocks is False and self.cost == WALL:
            merged = merged._replace(cost=layer.cost)
        unclear = tuple(item for item in layer.unclear if not item.is_cost)
        return Marks(layer.blocks, layer.is_floor, unclear=unclear).over(merged)

    @property
    def price(self) -> float:
        """The cost that the marks give, or NaN if they give none."""
        return WALL if self.blocks else math.nan if self.cost is None else self.cost

    @property
    def is_collision_data(self) -> bool:
        """Whether they tell walls from ground. A bridge alone does not say where the river is."""
        return self.blocks is not None or self.cost is not None


def implied_by(name: str) -> Marks:
    """The marks that the name of a layer, class or terrain gives by itself."""
    return Marks(bridge=True) if name.strip().lower() in _BRIDGE_NAMES else Marks()


class MarkReader:
    """Reads marks from properties, with the classes and enums that the project defines."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # Without this, classes that each hold several of the next would take exponential time.
        self._instances: dict[tuple[str, str], Marks] = {}

    def read(self, owner: Json, label: str, kind: str = "", role: str = "") -> Marks:
        """The owner's marks, over those of its class `kind`. Messages call the owner `label`."""
        own = self._marks(properties(owner.get("properties")), label)
        return own.over(self.of_class(kind, role)) if kind else own

    def of_class(self, kind: str, role: str) -> Marks:
        """A class's defaults for an owner in this role, such as "tile", if the class allows it."""
        applies = role in self._project.find(kind).get("useAs", [role])
        return (self._instance(kind, {}) if applies else Marks()).over(implied_by(kind))

    def _instance(self, kind: str, given: Json) -> Marks:
        """The marks of a class's members, of which those `given` replace the defaults."""
        key = kind, repr(given)
        if key not in self._instances:
            members = properties(self._project.find(kind).get("members"))
            for name, (value, _) in properties(given).items():
                default, custom_type = members.get(name, (None, ""))
                members[name] = _overlay(default, value), custom_type
            self._instances[key] = self._marks(members, kind or "a class")
        return self._instances[key]

    def _marks(self, found: dict[str, Property], label: str) -> Marks:
        blocking, nested, unclear = [], [], []
        is_floor, cost, bridge = False, None, None
        for name, (value, custom_type) in found.items():
            if isinstance(value, dict):
                nested.append(self._instance(custom_type, value))
                if nested[-1] != Marks():
                    continue
            if value in ("", None) or name not in (*_BLOCKING, *_OPEN, "cost", "bridge"):
                continue
            text = self._text(value, custom_type)
            truth = _TRUTHS.get(text.lower())
            if name == "bridge":
                bridge = truth
            elif name == "cost" and (number := _cost(text)) is not None:
                cost = number
            elif name == "cost" or truth is None:
                unclear.append(Unclear(name, text, label))
            else:
                blocking.append(truth if name in _BLOCKING else not truth)
                is_floor |= name in _OPEN and truth
        blocks = any(blocking) if blocking else None
        marks = Marks(blocks, is_floor and not blocks, cost, bridge, tuple(unclear))
        for inner in sorted(nested, key=lambda inner: not inner.blocks):  # a wall in any one counts
            marks = marks.over(inner)
        return marks

    def _text(self, value: object, custom_type: str) -> str:
        """A value as text. An enum may be stored as a number, which is not a truth or a cost."""
        text = str(value).strip()
        if not custom_type or not text.isdecimal():
            return text
        enum = self._project.find(custom_type)
        if enum.get("storageType") == "string":
            return text
        names = enum.get("values", [])
        if enum.get("valuesAsFlags"):
            return "+".join(n for bit, n in enumerate(names) if int(text) >> bit & 1) or "none"
        return str(names[int(text)]) if int(text) < len(names) else f"{custom_type} {text}"


def _overlay(default: Any, given: Any) -> Any:
    """A member's value. If it is a class itself, what is not given keeps its default."""
    if not (isinstance(default, dict) and isinstance(given, dict)):
        return given
    return default | {name: _overlay(default.get(name), value) for name, value in given.items()}


def _cost(text: str) -> float | None:
    try:
        return cost_of(text, "cost")
    except WaygridError:
        return None
