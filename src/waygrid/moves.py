"""`Moves` and `Walk`, the movement rules: which steps may be taken, and how they are charged."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import islice, product
from typing import Any, Literal, Self, get_args

from ._core.map.move_tables import MAX_STEPS
from ._inputs.scalars import count as as_count
from ._inputs.scalars import is_many, real, whole
from .errors import WaygridError, quote

Corners = Literal["never", "one", "always"]
Charge = Literal["enter", "mean"]
Wrap = Literal["", "x", "y", "xy"]
Layout = Literal["odd-r", "even-r", "odd-q", "even-q"]
Kind = Literal["square", "hex", "staggered", "custom", "flying", "walking"]
CORNERS: tuple[Corners, ...] = get_args(Corners)
CHARGES: tuple[Charge, ...] = get_args(Charge)
WRAPS: tuple[Wrap, ...] = get_args(Wrap)
LAYOUTS: tuple[Layout, ...] = get_args(Layout)

MAX_REACH = 1024

Offset = tuple[int, int]

# 16 and 32 moves have the shortest step in each direction that leads to a cell this near.
_REACHES = {16: 2, 32: 3}
_FLYING_COUNTS = (6, 18, 26)


@dataclass(frozen=True)
class Moves:
    """A movement rule. It is frozen, and every constructor of a grid takes one as `moves=`.

    `Moves.hex`, `Moves.staggered` and `Moves.custom` make the other kinds of rule.

    Attributes:
        count: 4 for up, down, left and right. 8 adds the diagonals, 16 a knight's moves too, and
            32 the steps (1, 3) and (2, 3) in all directions. Long steps are straight lines that
            pay for the cells that they cross. 6, 18 and 26 fly through a `Grid3D`, to the voxels
            that share a face, an edge too, or a corner too.
        corners: When a diagonal step may pass a wall: "never" (both cells beside it must be
            open), "one" (one must be) or "always". In flight, "never" needs every voxel of the
            box that the step spans to be open, and "one" a way through it by straight steps.
        diagonal: The length of a diagonal step.
        charge: "enter" if a step pays for the cell that it enters, or "mean" if it pays the mean
            of its two cells.
        wrap: The axes whose edges join: "", "x", "y" or "xy".
        kind: "square", "hex", "staggered", "custom" or "flying"; or "walking" for a `Walk`.
        layout: Which rows or columns of a hexagonal or staggered map are shoved half a cell.
        steps: The `(dx, dy, length)` of each custom step.
        jump: Whether custom steps leap over the cells between their ends.

    Example:
        >>> import waygrid as wg
        >>> rule = wg.Moves(8, corners="always", diagonal=1)
        >>> wg.Grid.from_text(".#\\n#.", moves=rule).route((0, 0), (1, 1)).cost
        1.0
    """

    count: int = 4
    corners: Corners = "never"
    diagonal: float = math.sqrt(2)
    charge: Charge = "enter"
    wrap: Wrap = ""
    _: KW_ONLY
    kind: Kind = "square"
    layout: Layout | None = None
    steps: tuple[tuple[int, int, float], ...] = ()  # dx, dy and length
    jump: bool = False

    @classmethod
    def hex(cls, layout: Layout = "odd-r", *, charge: Charge = "enter", wrap: Wrap = "") -> Self:
        """Make the rule for hexagons: six steps of length 1.

        Args:
            layout: "odd-r" or "even-r" shoves those rows right, and "odd-q" or "even-q" shoves
                those columns down.
            charge: "enter" or "mean".
            wrap: The axes whose edges join.
        """
        return cls(6, charge=charge, wrap=wrap, kind="hex", layout=layout)

    @classmethod
    def staggered(
        cls, layout: Layout = "odd-r", count: int = 4, corners: Corners = "never", **rule: Any
    ) -> Self:
        """Make the rule for diamonds in shoved rows or columns, as on a staggered isometric map.

        Args:
            layout: Which rows or columns are shoved, as for `Moves.hex`.
            count: 4 steps across the diamond's sides, or 8 with those across its corners.
            corners: When a step across a corner may pass a wall.
            **rule: `diagonal`, `charge` and `wrap`.
        """
        return cls(count, corners, kind="staggered", layout=layout, **rule)

    @classmethod
    def custom(
        cls, steps: Iterable[Offset] | Mapping[Offset, float], *, jump: bool = False, **rule: Any
    ) -> Self:
        """Make a rule from any steps. Each goes one way only, so list its reverse too.

        Args:
            steps: Up to 64 steps `(dx, dy)` at their true lengths, or `{(dx, dy): length}`.
            jump: Whether a step leaps, as a knight does. Otherwise it needs a clear line to its
                end, and pays for its length in each cell that it crosses.
            **rule: `corners`, `charge` and `wrap`.
        """
        if not is_many(steps):
            raise WaygridError(f"the steps must be a list of (dx, dy), not {quote(steps)}")
        listed = {}
        for step in islice(steps, 100 * MAX_STEPS):
            dx, dy = _offset(step)
            listed[dx, dy] = steps[step] if isinstance(steps, Mapping) else math.hypot(dx, dy)
        measured = tuple((*step, length) for step, length in listed.items())
        return cls(len(measured), kind="custom", steps=measured, jump=jump, **rule)

    def __post_init__(self) -> None:
        _check_choice("kind", self.kind, get_args(Kind)[:-1])
        given = (
            [tuple(s) if is_many(s) else () for s in self.steps] if is_many(self.steps) else None
        )
        if given is None or any(len(step) != 3 for step in given):
            raise WaygridError(
                f"a step is two whole numbers and a length, (dx, dy, length): {quote(self.steps)} "
                "is not a list of those"
            )
        reach = _REACHES.get(whole(self.count) or 0)
        if self.kind == "square" and reach and not given:
            object.__setattr__(self, "kind", "custom")
            near = product(range(-reach, reach + 1), repeat=2)
            given = [(*step, math.hypot(*step)) for step in near if math.gcd(*step) == 1]
        if self.kind == "square" and whole(self.count) in _FLYING_COUNTS:
            object.__setattr__(self, "kind", "flying")
        _check_choice("corners", self.corners, CORNERS)
        _check_choice("charge", self.charge, CHARGES)
        _check_choice("wrap", self.wrap, ("",) if self.kind == "flying" else WRAPS)
        shoved = self.kind in ("hex", "staggered")
        _check_choice("layout", self.layout, LAYOUTS if shoved else (None,))
        _check_choice("jump", self.jump, (False, True) if self.kind == "custom" else (False,))

        steps = tuple((*_offset(s[:2]), _length(s[2], f"step {s[:2]}")) for s in given)
        if (self.kind == "custom") != (0 < len(steps) <= MAX_STEPS):
            raise WaygridError(f"custom moves have 1 to {MAX_STEPS} steps, not {len(steps)}")
        count = whole(self.count)
        counts = {"hex": (6,), "custom": (len(steps),), "flying": _FLYING_COUNTS}
        if count not in counts.get(self.kind, (4, 8)):
            raise WaygridError(
                f"moves must be 4, 8, 16, 32 or a Moves, not {quote(self.count)}; "
                "a Grid3D also takes 6, 18, 26 or a Walk"
            )
        if self.kind in ("hex", "custom", "flying") and self.diagonal != math.sqrt(2):
            raise WaygridError(f"{self.kind} moves have no diagonal length to set")
        if self.jump and self.corners != "never":
            raise WaygridError("steps that jump pass any corner, so corners cannot be set")
        object.__setattr__(self, "count", count)
        object.__setattr__(self, "diagonal", _length(self.diagonal, "diagonal"))
        object.__setattr__(self, "steps", steps)

    def __repr__(self) -> str:
        is_named = self.count in _REACHES and self.steps == Moves(self.count).steps
        usual = Moves(self.count if is_named or self.kind == "flying" else 4)
        fields = {name: value for name, value in vars(self).items() if value != vars(usual)[name]}
        fields = {"count": self.count} | fields
        return f"Moves({', '.join(f'{name}={value!r}' for name, value in fields.items())})"


@dataclass(frozen=True, init=False, repr=False)
class Walk(Moves):
    """The movement rule of a walker under gravity, for a `Grid3D`.

    The walker stands in an open cell that has a wall below it. A step goes to a neighbouring
    column, and costs its flat length times the cell that it enters. Both columns must be open from
    the walker's feet in each to its head at the higher end. A diagonal step also needs room for the
    walker at that height in the two columns that it passes. Space above the map is open, and
    there is no ground below it.

    Attributes:
        count: 4 ways, or 8 with the diagonals.
        height: How many cells the walker fills, from its feet up.
        climb: The most that a step goes up.
        drop: The most that a step goes down.
        **inherited: The other fields of `Moves`, as `dataclasses.replace` passes them. None of them
            can be changed.

    Example:
        >>> import waygrid as wg
        >>> walls = [[[1, 1]], [[0, 1]], [[0, 0]]]
        >>> wg.Grid3D.from_walls(walls, moves=wg.Walk(climb=1)).route((0, 0, 1), (1, 0, 2)).cost
        1.0
    """

    height: int = 2
    climb: int = 1
    drop: int = 3

    def __init__(
        self, count: int = 4, height: int = 2, climb: int = 1, drop: int = 3, **inherited: object
    ) -> None:
        if whole(count) not in (4, 8):
            raise WaygridError(f"a walker goes 4 or 8 ways, not {quote(count)}")
        fixed = vars(Moves(count)) | {"kind": "walking"}
        for name, value in inherited.items():  # `dataclasses.replace` gives them all
            if name not in fixed or not (type(value) is type(fixed[name]) and value == fixed[name]):
                raise WaygridError(f"a Walk has no {name} to set, so cannot take {quote(value)}")
        vars(self).update(
            fixed,
            height=as_count(height, "a walker's height", least=1),
            climb=as_count(climb, "climb"),
            drop=as_count(drop, "drop"),
        )

    def __repr__(self) -> str:
        return f"Walk({self.count}, height={self.height}, climb={self.climb}, drop={self.drop})"


def is_flat(moves: Moves) -> bool:
    """Whether every step stays on its floor."""
    return moves.kind not in ("flying", "walking")


def as_moves(moves: int | Moves) -> Moves:
    return moves if isinstance(moves, Moves) else Moves(moves)


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        *others, last = map(repr, choices)
        allowed = f"{', '.join(others)} or {last}" if others else f"{last} for these moves"
        raise WaygridError(f"{name} must be {allowed}, not {quote(value)}")


def _offset(step: Any) -> Offset:
    try:
        dx, dy = map(whole, step)
    except (TypeError, ValueError):
        dx = dy = None
    if dx is None or dy is None or not 0 < max(abs(dx), abs(dy)) <= MAX_REACH:
        raise WaygridError(
            f"a step is two whole numbers (dx, dy), not both 0 and at most {MAX_REACH} "
            f"either way, not {quote(step)}"
        )
    return dx, dy


def _length(value: object, name: str) -> float:
    length = real(value)
    if length is None or not 0 < length < math.inf:
        raise WaygridError(f"{name} must be a finite length above 0, not {quote(value)}")
    return length
