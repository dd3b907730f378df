"""A body's shape on the lattice, and the reasons for which a map has no any-angle routes."""

import math
from typing import NamedTuple

from ..._core.geometry.free_space import TOUCHING, FreeSpace
from ..._core.map import queries
from ..._core.map.terrain import Terrain
from ..._inputs.scalars import finite_amount
from ...errors import WaygridError
from ...moves import Moves
from ...placement import Point
from .frame import Frame

# A point is routed as a square that reaches this many cells from its centre. So each point of its
# line is inside an open cell, and it cannot slip between walls that touch.
POINT_HALF = 1e-6

_NAMED_STEPS = Moves(16).steps, Moves(32).steps


class Body(NamedTuple):
    half: Point  # of its width and height, in cells
    is_round: bool

    @property
    def is_point(self) -> bool:
        return max(self.half) <= POINT_HALF

    @property
    def extent(self) -> tuple[int, int]:
        """The fewest columns and rows that hold it."""
        return math.ceil(2 * (self.half[0] - TOUCHING)), math.ceil(2 * (self.half[1] - TOUCHING))

    @property
    def has_gaps(self) -> bool:
        """Whether it can pass a slanted gap that holds no node of its roadmap."""
        return self.is_round and self.extent != (1, 1)

    def grown(self, margin: Point) -> "Body":
        """With a margin of so many columns and rows all round. A point becomes a disc."""
        half = self.half[0] + margin[0], self.half[1] + margin[1]
        return Body(half, self.is_round or self.is_point)

    def space_on(self, terrain: Terrain, frame: Frame) -> FreeSpace:
        return FreeSpace(terrain, self.half, self.is_round, frame.metric)


POINT = Body((POINT_HALF, POINT_HALF), False)
# On a grid from `inflated` or `for_size`, the walker is clear of the real walls wherever one whole
# cell is clear of the grid's. The reason is in smoothing.pyx.
_CELL = Body((0.5, 0.5), False)


def read_body(frame: Frame, radius: object, size: object, has_walker: bool) -> Body:
    """The body for a caller's `radius` and `size`, which are in the world's units."""
    disc, square = finite_amount(radius, "radius"), finite_amount(size, "size")
    if disc and square:
        raise WaygridError("a body is a disc or a square: give radius or size, not both")
    if not (disc or square):
        return _CELL if has_walker else POINT
    name = f"a radius of {disc:g}" if disc else f"a size of {square:g}"
    if has_walker:
        raise WaygridError(
            f"a grid from inflated or for_size allows for a body already, so {name} would count it "
            "twice: ask the map that it was made from"
        )
    columns, rows = frame.in_cells(disc or square / 2, name)
    if max(columns, rows) <= POINT_HALF:
        return POINT
    return Body((max(columns, POINT_HALF), max(rows, POINT_HALF)), disc > 0)


def read_margin(frame: Frame, margin: object) -> Point | None:
    """A caller's `margin` in columns and rows, or None if there is none."""
    if not (length := finite_amount(margin, "margin")):
        return None
    columns, rows = frame.in_cells(length, f"a margin of {length:g}")
    if min(columns, rows) <= POINT_HALF:
        return None
    # No place has more room than half the map.
    share = min(1, frame.size[0] / 2 / columns, frame.size[1] / 2 / rows)
    return share * columns, share * rows


def check_cells(moves: Moves, subject: str) -> None:
    """Refuse the movement rules that a line cannot keep. `subject` is what was asked for."""
    if moves.layout:
        reason = (
            f"square cells, and this map's are {'hexagons' if moves.kind == 'hex' else 'staggered'}"
        )
    elif moves.wrap:
        reason = "a map whose edges do not join, as a line is all of a piece"
    elif moves.kind == "custom" and (moves.steps not in _NAMED_STEPS or moves.jump):
        reason = "4, 8, 16 or 32 moves, as a line would not keep to custom steps"
    else:
        return
    raise WaygridError(f"{subject} needs {reason}: use route")


def check_passages(terrain: Terrain, body: Body) -> None:
    """Refuse links, and one-way blocks for a large body."""
    if links_and_ledges(terrain)[0]:
        raise WaygridError(
            "a route at any angle is one unbroken line, so it cannot take this map's links: "
            "use route and smooth, or a copy without the links"
        )
    if meets_ledges(terrain, body):
        raise WaygridError(
            "a one-way block has no shape for a body wider than a cell to keep clear of: "
            "block both ways, or use for_size and route"
        )


def meets_ledges(terrain: Terrain, body: Body) -> bool:
    """Whether the map has one-way blocks, and the body is too wide for a roadmap to hold them."""
    return body.extent != (1, 1) and links_and_ledges(terrain)[1]


def links_and_ledges(terrain: Terrain) -> tuple[bool, bool]:
    """Whether the map has links, and whether it has one-way blocks. This holds until an edit."""
    if "any_angle_passages" not in terrain.memo:
        blocks = queries.passages(terrain, False)
        terrain.memo["any_angle_passages"] = (
            bool(queries.passages(terrain, True)),
            any((b, a) not in blocks and is_side(a, b, terrain.width) for a, b in blocks),
        )
    found: tuple[bool, bool] = terrain.memo["any_angle_passages"]
    return found


def is_side(a: int, b: int, width: int) -> bool:
    """Whether two cells share a side. A block between any others has no width to stop a line."""
    return abs(a - b) == width or (abs(a - b) == 1 and a // width == b // width)
