"""Finds approaches: poses from which a vehicle can drive straight through a gap that it just fits.

A search by arcs of fixed lengths would hardly ever line up with such a gap. But walls run along the
map's axes, so the way through is along an axis too, and in the middle of a cell or on its border.
"""

import math
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from ..._core.vehicle.vehicle import Vehicle
from ...placement import Point, Points
from ..any_angle.roadmap import Graph
from .frame import Pose, VehicleFrame

_TIGHT = 0.25  # of half the body's width: a gap is tight if the body has less room to each side
_MOST_PLACES = 1000
_STRIDES_OUT = 0, 1, 2, 4  # from the mouth of a gap to each of its approaches


def points_along(line: Points, vehicle: Vehicle) -> Points:
    """Points on the inner disc's line, so close together that the body covers all of it."""
    spacing = max(vehicle.reach / 2, 0.5)
    runs = (np.linspace(a, b, int(math.dist(a, b) / spacing) + 2) for a, b in pairwise(line))
    return np.vstack([line, *runs])


def narrow_places(graph: Graph, cell_size: Point, line: Points) -> Points:
    """Nodes of the disc's roadmap that have a wall to each side, the nearest to a trip first."""
    reach = round(1 / graph.pitch)
    is_open = np.pad(np.asarray(graph.terrain) < np.inf, reach)
    middle, before, after = np.s_[reach:-reach], np.s_[: -2 * reach], np.s_[2 * reach :]
    has_room = is_open[middle, before] | is_open[middle, after]
    has_room &= is_open[before, middle] | is_open[after, middle]
    nodes = np.argwhere(is_open[middle, middle] & ~has_room)[:, ::-1]
    places = (graph.origin + graph.pitch * nodes) * cell_size
    detours = np.hypot(*(places - line[0]).T) + np.hypot(*(places - line[-1]).T)
    nearest: Points = places[detours.argsort(kind="stable")[:_MOST_PLACES]]
    return nearest


def approaches_at(points: Points, vehicle: Vehicle, frame: VehicleFrame) -> list[Pose]:
    """Return poses before and after each tight gap at some points, facing both ways."""
    stride, approaches = vehicle.reach / 2, set[Pose]()
    if stride < 0.1:  # so small a body has room wherever a cell is open
        return []
    wider = frame.half_width - frame.inner_radius  # the body keeps so much further from a corner
    for axis, is_opposite in product((0, 1), (False, True)):
        pitch = np.array([stride, frame.cell_size[1 - axis] / 2])
        shifted = np.vstack(
            [points[:, [axis, 1 - axis]] + (0, side * wider) for side in (-1, 0, 1)]
        )
        places = np.unique(np.rint(shifted / pitch), axis=0)
        lanes = _Lanes(vehicle, axis, is_opposite, pitch.tolist(), _TIGHT * frame.half_width)
        for along, across in places.tolist():
            approaches.update(lanes.approaches_round(along, across))
    return sorted(approaches)


class _Lanes:
    """The poses that face one way along an axis. They are counted in strides along it, and in
    half cells across it."""

    def __init__(
        self, vehicle: Vehicle, axis: int, is_opposite: bool, pitch: list[float], room: float
    ) -> None:
        self._fits, self._axis, self._pitch, self._room = vehicle.fits, axis, pitch, room
        self._yaw = axis * math.pi / 2 - is_opposite * math.pi
        self._seen: set[Point] = set()

    def approaches_round(self, along: float, across: float) -> Iterator[Pose]:
        """If a pose is in a tight gap that is new, follow the gap to both its mouths."""
        if (along, across) in self._seen or not self._is_tight(along, across):
            return
        for way in (1, -1):
            mouth = along
            while self._is_tight(mouth, across):
                self._seen.add((mouth, across))
                mouth += way
            poses = (self._pose(mouth + way * strides, across) for strides in _STRIDES_OUT)
            yield from filter(self._fits, poses)

    def _is_tight(self, along: float, across: float) -> bool:
        fits, room = self._fits, self._room
        if fits(self._pose(along, across, room)) or fits(self._pose(along, across, -room)):
            return False
        return fits(self._pose(along, across))

    def _pose(self, along: float, across: float, aside: float = 0) -> Pose:
        a, b = along * self._pitch[0], across * self._pitch[1] + aside
        return (b, a, self._yaw) if self._axis else (a, b, self._yaw)
