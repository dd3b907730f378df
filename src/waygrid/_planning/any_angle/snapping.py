"""Where a body stands for an end of a line: at that point, or with `snap` at the nearest place."""

import math
from collections.abc import Iterable
from itertools import product

from ..._core.geometry.free_space import FreeSpace
from ..._core.map.terrain import Terrain
from ...placement import Point
from .body import POINT, POINT_HALF, Body
from .frame import Frame

_ROWS = 16  # that are tried to each side of a guess
_REFINEMENTS = 4  # each tries rows that are `_ROWS` times closer together


def standing_place(space: FreeSpace, body: Body, point: Point) -> Point | None:
    """Where the body stands for a point, or None if it does not fit. A point may touch a wall."""
    if space.can_move(point, point):
        return point
    if body.is_point:
        for dx, dy in product((0, 2 * POINT_HALF, -2 * POINT_HALF), repeat=2):
            beside = point[0] + dx, point[1] + dy
            if space.can_move(beside, beside):
                return beside
    return None


def nearest_place(
    terrain: Terrain, frame: Frame, body: Body, point: Point, limit: float
) -> Point | None:
    """The nearest place at which the body fits, and to which a point can go straight.

    A point inside a wall is on the side of the floor that is nearest to it. `limit` is the greatest
    distance, in the world's units.
    """
    if not limit:
        return None
    floor, search = POINT.space_on(terrain, frame), _Search(terrain, frame, point, limit)
    eye = standing_place(floor, POINT, point) or search.nearest(POINT, None)
    return eye and search.nearest(body, eye)


class _Search:
    """Finds the nearest place exactly on each of some horizontal lines, and homes in on the best.

    Among the lines are those on which the body touches a wall from above or below, so a corridor
    that it only just fits is not missed.
    """

    def __init__(self, terrain: Terrain, frame: Frame, point: Point, limit: float) -> None:
        self._terrain, self._frame, self._point = terrain, frame, point
        self._floor = POINT.space_on(terrain, frame)
        self._across, self._down, self._shear = frame.scale_at(point)
        span = self._across * (terrain.width + abs(self._shear) * terrain.height)
        self._limit = min(limit, span + self._down * terrain.height)

    def nearest(self, body: Body, eye: Point | None) -> Point | None:
        """If there is an eye, only places that are in its sight count."""
        space, y, height = body.space_on(self._terrain, self._frame), self._point[1], body.half[1]
        reach, best = 0.0, None
        while best is None and reach < self._limit:
            reach = min(2 * reach or min(self._across, self._down), self._limit)
            rows = min(reach / self._down, self._terrain.height)
            lines = [y + rows * i / _ROWS for i in range(-_ROWS, _ROWS + 1)]
            for offset in (height, -height):
                borders = range(math.ceil(y - rows - offset), math.floor(y + rows - offset) + 1)
                lines += [border + offset for border in borders]
            # Looking past the reach finds a place to refine where few lines come within it.
            best = self._best_on(lines, space, eye, 2 * reach)
            for _ in range(_REFINEMENTS if best else 0):
                assert best is not None
                rows /= _ROWS
                lines = [best[1] + rows * i / _ROWS for i in range(-_ROWS, _ROWS + 1)]
                best = self._best_on(lines, space, eye, 2 * reach)
            if best is not None and self._distance(best) > reach:
                best = None
        return best

    def _best_on(
        self, lines: Iterable[float], space: FreeSpace, eye: Point | None, reach: float
    ) -> Point | None:
        places, columns = [], reach / self._across
        for y, side in product(lines, (1, -1)):
            nearest_x = self._point[0] - self._shear * (y - self._point[1])
            if (x := space.first_fit(nearest_x, y, nearest_x + side * columns)) is not None:
                places.append((x, y))
        for place in sorted(places, key=self._distance):
            if space.can_move(place, place) and (eye is None or self._floor.can_move(eye, place)):
                return place
        return None

    def _distance(self, place: Point) -> float:
        dx, dy = place[0] - self._point[0], place[1] - self._point[1]
        return math.hypot(self._across * (dx + self._shear * dy), self._down * dy)
