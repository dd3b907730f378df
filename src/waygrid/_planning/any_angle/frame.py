"""How one map's lattice lies in the world: for points, for lengths and for a body's size.

On the lattice, cell (x, y) reaches from x to x + 1 and from y to y + 1. A query converts only a
few points, for which plain arithmetic is quicker than the arrays of `Placement`.
"""

import math
from typing import Any

import numpy as np

from ..._inputs.scalars import real
from ..._map.lines import metric_for, shear_of
from ..._world.coordinates import cell_sides
from ...errors import WaygridError, quote
from ...placement import Placement, Point, as_point

# With no placement, a cell's centre is its (x, y).
_UNPLACED = (1.0, 0.0, -0.5, 0.0, 1.0, -0.5)
# In cells: a point that rounding puts this far off the map is on its edge.
_EDGE_WIDTH = 1e-9
# The cosine of the angle between rows and columns, up to which it counts as a right angle.
_RIGHT_ANGLE = 1e-6
# A body has one size in cells, so the cells' sizes may differ between rows by this share at most.
_MOST_VARIATION = 0.05

End = tuple[Point, Point]  # of a line: in the world, and on the lattice


class Frame:
    """The conversions for a map of some size.

    Attributes:
        metric: Gives a step's length in the units of a route's cost: see `Plane`.
        transform: From the lattice to the world, as in `Placement`.
        variation: The share by which the cells' sizes differ between rows.
        size: The map's width and height.
        on_ground: Whether a cost's lengths are metres on the ground, and not cells.
    """

    def __init__(self, placement: Placement | None, width: int, height: int) -> None:
        self.transform = _UNPLACED if placement is None else placement.transform
        self._full_turn = None if placement is None else placement.full_turn
        self.size = width, height
        a, b, _, d, e, _ = self.transform
        sides = cell_sides(placement, height)
        self.on_ground = sides is not None
        self.metric, self._cosine = metric_for(placement, sides), shear_of(placement)
        if sides is None:
            sides = np.hypot([[a, b]], [[d, e]])
        self._sides = sides
        self._least_sides: list[float] = sides.min(axis=0).tolist()
        self.variation = float((sides.max(axis=0) / sides.min(axis=0)).max()) - 1

    def read(self, point: Any, name: str) -> End:
        """Check a caller's point, and return it in the world and on the lattice."""
        x, y = _as_point(point, name)
        a, b, c, d, e, f = self.transform
        width, height = self.size
        turn = self._full_turn  # a longitude may be from -180 to 180, or from 0 to 360
        for shifted in (x, x + turn, x - turn) if turn else (x,):
            u = (e * (shifted - c) - b * (y - f)) / (a * e - b * d)
            v = (a * (y - f) - d * (shifted - c)) / (a * e - b * d)
            if (
                -_EDGE_WIDTH <= u <= width + _EDGE_WIDTH
                and -_EDGE_WIDTH <= v <= height + _EDGE_WIDTH
            ):
                return (shifted, y), (u, v)
        first, last = (f"({u:.10g}, {v:.10g})" for u, v in self.to_world([(0, 0), self.size]))
        raise WaygridError(
            f"the {name} {quote(point)} is off the map, which reaches from {first} to {last}"
        )

    def to_world(self, points: list[Point]) -> list[Point]:
        a, b, c, d, e, f = self.transform
        return [(a * u + b * v + c, d * u + e * v + f) for u, v in points]

    def scale_at(self, point: Point) -> tuple[float, float, float]:
        """Near a point on the lattice: a column's width in the world, the distance between rows,
        and the number of columns by which each row is shifted from the one before."""
        across, down = self._sides[min(int(point[1]), len(self._sides) - 1)].tolist()
        return across, down * math.sqrt(1 - self._cosine**2), self._cosine * down / across

    def in_cells(self, length: float, name: str, instead: str = "route a point") -> Point:
        """How many columns, and how many rows, a length in the world covers at most. `instead` is
        the advice for a map on which that has no answer."""
        if abs(self._cosine) > _RIGHT_ANGLE:
            raise WaygridError(
                "this map's rows and columns do not meet at right angles in the world, so "
                f"{name} has no one shape on it: {instead}, or use a grid with no placement"
            )
        if self.variation > _MOST_VARIATION:
            raise WaygridError(
                f"this map's cells differ in size by {self.variation:.0%} between rows, so {name} "
                f"has no one size on it: {instead}, or warp the map to a local projection"
            )
        return length / self._least_sides[0], length / self._least_sides[1]


def _as_point(point: Any, name: str) -> Point:
    if type(point) is tuple and len(point) == 2:  # the usual case, in a third of the time
        x, y = real(point[0]), real(point[1])
        if x is not None and y is not None and math.isfinite(x) and math.isfinite(y):
            return x, y
    try:
        return as_point(point)
    except WaygridError:
        raise WaygridError(
            f"the {name} must be a point (x, y) of finite numbers, not {quote(point)}"
        ) from None
