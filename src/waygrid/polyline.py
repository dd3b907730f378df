"""`Polyline`, a route at any angle: straight lines between points in the world."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._inputs.scalars import above_zero, real
from ._map.context import Context
from ._support.notebook import Pictured
from .errors import WaygridError, quote
from .route import Status

if TYPE_CHECKING:
    from .placement import Placement, Point

_MOST_POSES = 10_000_000
# A pose that is within this share of the spacing of the end is the end, but for rounding.
_AT_THE_END = 1e-9


class Polyline(Pictured):
    """The answer of `Grid.route_any_angle`. It is true only if its status is `FOUND`.

    A polyline never changes, and can be pickled. `wg.draw` and `wg.export` take one as they do a
    route. Two are equal if their status, points and costs are.

    Example:
        >>> import waygrid as wg
        >>> line = wg.Grid.from_text(".....\\n" * 4).route_any_angle((0, 0), (4, 3))
        >>> line.points, line.length
        ([(0.0, 0.0), (4.0, 3.0)], 5.0)
        >>> line.at(2.5)
        (2.0, 1.5)
    """

    __slots__ = (
        "_context",
        "_costs",
        "_lattice",
        "_lengths",
        "_points",
        "_snapped",
        "_status",
        "_version",
    )

    def __init__(
        self,
        status: Status,
        context: Context,
        version: int,
        points: Sequence[Point] = (),
        lattice: Sequence[Point] = (),
        lengths: Sequence[float] = (),
        costs: Sequence[float] = (),
        snapped: Mapping[Point, Point] | None = None,
    ) -> None:
        # This is how a pickle makes a polyline, so its arguments are a stored format.
        self._status, self._context, self._version = status, context, version
        self._points, self._lattice = tuple(points), tuple(lattice)
        self._lengths, self._costs = tuple(lengths), tuple(costs)  # so far, at each point
        self._snapped = dict(snapped or {})

    @property
    def status(self) -> Status:
        """As for a route. It is `START_BLOCKED` or `GOAL_BLOCKED` if the body does not fit."""
        return self._status

    @property
    def points(self) -> list[Point]:
        """A new list of the start, the bends and the goal; empty if there is no route."""
        return list(self._points)

    @property
    def array(self) -> NDArray[np.float64]:
        """The same points in cells, where a cell's centre is its (x, y), as a new n x 2 array."""
        return np.array(self._lattice, np.float64).reshape(-1, 2) - 0.5

    @property
    def length(self) -> float:
        """The length in the world's units, or in metres on a raster; infinity with no route."""
        return self._lengths[-1] if self else math.inf

    @property
    def cost(self) -> float:
        """The length in each cell times that cell's cost, added up; infinity with no route.

        It is in the units of a route's cost, so the two can be compared.
        """
        return self._costs[-1] if self else math.inf

    @property
    def running_costs(self) -> list[float]:
        """The cost so far at each point, from 0 at the start."""
        return list(self._costs)

    @property
    def snapped(self) -> dict[Point, Point]:
        """For each end that `snap` moved, the point that took its place."""
        return dict(self._snapped)

    @property
    def placement(self) -> Placement | None:
        """Where the line's map lies in the world, if that is known."""
        return self._context.placement

    def at(self, distance: float) -> Point:
        """Find the point that is some way along the line.

        Args:
            distance: From the start, in the units of `length`. Past an end, it gives that end.

        Returns:
            The point (x, y).

        Raises:
            WaygridError: If there is no route.
        """
        along = real(distance)
        if along is None or math.isnan(along):
            raise WaygridError(f"distance must be a number, not {quote(distance)}")
        if not self:
            raise WaygridError(f"there is no route ({self._status.name}), so no point is on it")
        after = bisect_right(self._lengths, along)
        if not 0 < after < len(self._points):
            return self._points[-1 if after else 0]
        return self._point_between(after, along)

    def poses(self, spacing: float) -> NDArray[np.float64]:
        """Sample the line at even distances, for a robot to follow.

        Each pose is on the line, but the straight way from one pose to the next cuts any bend
        between them. Keep the spacing small, or allow for that in the body's size.

        Args:
            spacing: The distance between poses, in the units of `length`. The last pose is the
                goal, so the last gap may be shorter.

        Returns:
            An n x 3 array of x, y and yaw, with no rows if there is no route. Yaw is the direction
            of travel in radians, from the world's x axis towards its y axis.

        Example:
            >>> import waygrid as wg
            >>> line = wg.Grid.from_text("....").route_any_angle((0, 0), (3, 0))
            >>> line.poses(2).tolist()
            [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]
        """
        distances = self._distances(spacing)
        if len(self._points) < 2:
            return np.array([(*point, 0.0) for point in self._points]).reshape(-1, 3)
        x, y = np.transpose(self._points)
        segments = np.searchsorted(self._lengths[:-1], distances, "right") - 1
        yaws = np.arctan2(np.diff(y), np.diff(x))[segments]
        return np.column_stack([*(np.interp(distances, self._lengths, z) for z in (x, y)), yaws])

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """The line in world coordinates, for shapely and GeoPandas."""
        points = self._points * 2 if len(self._points) == 1 else self._points
        return {"type": "LineString", "coordinates": list(points)}

    def __bool__(self) -> bool:
        return self._status is Status.FOUND

    def __eq__(self, other: object) -> bool:
        return self._answer() == other._answer() if isinstance(other, Polyline) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._answer())

    def __reduce__(self) -> tuple[object, ...]:
        line = self._points, self._lattice, self._lengths, self._costs, self._snapped
        return Polyline, (self._status, self._context, 0, *line)

    def __repr__(self) -> str:
        found = f", {len(self._points)} points, length {self.length:g}" if self else ""
        return f"<{type(self).__name__} {self._status.name}{found}>"

    def _point_between(self, after: int, distance: float) -> Point:
        """The point at a distance that is just before the point numbered `after`."""
        (x, y), (u, v) = self._points[after - 1 : after + 1]
        begin, end = self._lengths[after - 1 : after + 1]
        share = (distance - begin) / (end - begin)
        return x + share * (u - x), y + share * (v - y)

    def _distances(self, spacing: object, breaks: Sequence[float] = ()) -> NDArray[np.float64]:
        """The distances of poses along the line. They begin afresh at each of the breaks."""
        gap, length = above_zero(spacing, "spacing"), self.length if self else 0
        if length > gap * _MOST_POSES:
            raise WaygridError(
                f"a spacing of {gap:g} would give more than {_MOST_POSES:,} poses on a line of "
                f"length {length:g}: give a larger one"
            )
        stretches = [
            begin + np.arange(max(math.ceil((end - begin) / gap - _AT_THE_END), 1)) * gap
            for begin, end in pairwise([0, *breaks, length])
        ]
        return np.concatenate([*stretches, [length]])

    def _answer(self) -> tuple[object, ...]:
        return self._status, self._points, self._costs
