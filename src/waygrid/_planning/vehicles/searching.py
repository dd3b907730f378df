"""Runs hybrid A* with fields to guide it, and shortens the path that it finds.

Each stage has a budget of counted work, so the same question gets the same answer. The clock only
cuts that short.
"""

import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.vehicle.hybrid import HybridSearch
from ..._core.vehicle.shortening import Shortener
from ..._core.vehicle.vehicle import Vehicle
from ..._inputs.cells import Cell
from ...placement import Point, Points
from ..any_angle.roadmap import GRID_DETOUR, Graph
from ..tree import field_query, grow_tree
from .frame import Path, Pose, VehicleFrame
from .gaps import approaches_at, narrow_places, points_along

_SLICE = 64  # nodes of each tree, or changes to a path, between looks at the clock
# Once the search has a path, it goes on for a better one until it has twice the nodes that that
# took, plus so many for each step of the trip's length. It gets several times more while the path
# costs far more than the heuristic at the start, as there may then be a much better one.
_NODES_PER_STEP = 40
_POOR_RATIO, _POOR_PATH_FACTOR = 1.15, 6
# Shortening goes on in passes of so many tries for each segment, until one saves little.
_TRIES_PER_SEGMENT = 16
_LEAST_SAVING = 0.002
_SPARE_STEPS = 50  # both budgets allow for this many more steps, or segments, than there are
_SHARE_FOR_SEARCH = 0.8  # of the time limit, once there is a path to shorten
# At first the fields reach only a little beyond the inner disc's line, and only the gaps on that
# are known. A search that has no path begins again with whole fields and other gaps, once it has
# taken a few times as long as those fields would.
_CELLS_PER_NODE = 100


class Clock:
    def __init__(self, time_limit: float) -> None:
        self._began, self._limit = time.monotonic(), time_limit

    def is_within(self, share: float) -> bool:
        """Whether less than a share of the time limit has passed."""
        return time.monotonic() - self._began < share * self._limit


class SearchInputs(NamedTuple):
    """What is known of a trip before its search."""

    goal_yaws: list[float]  # with which the body fits there
    graph: Graph  # for the fields
    line: NDArray[np.float64]  # the inner disc's, on the plane
    cost: float  # of that line or, on slopes, of the graph's own route, which may be infinity


class Trip(NamedTuple):
    """A question on the plane. It has a direct curve that is clear, or else inputs for a search."""

    frame: VehicleFrame
    vehicle: Vehicle
    start: Pose
    goal: Pose
    direct_curve: Path | None
    inputs: SearchInputs | None = None

    @property
    def step(self) -> float:
        """The length of the search's usual segments: a sixteenth of the turning circle, unless
        that is small beside the body or a cell, or large beside the map."""
        length = max(math.tau / 16 * self.vehicle.turning_radius, self.vehicle.reach / 3)
        return max(min(length, self.frame.diagonal / 16), 1)


class _Guide(NamedTuple):
    """See _core/vehicle/guide.pxd."""

    costs: NDArray[np.float64]
    origin: Point
    pitch: Point
    factor: float


def find_path(trip: Trip, clock: Clock) -> Path | None:
    """Return a cheap path, or None if the search gave up."""
    path = trip.direct_curve if trip.inputs is None else _search(trip, trip.inputs, clock)
    if path is None or (trip.inputs is None and trip.vehicle.reverse_cost in (1, math.inf)):
        return path  # for those two, the curve is known to be the cheapest
    shortener, before = Shortener(trip.vehicle, path, len(trip.goal) == 2, trip.step), math.inf
    while shortener.price < (1 - _LEAST_SAVING) * before:
        before = shortener.price
        for _ in range(0, _TRIES_PER_SEGMENT * (len(path) + _SPARE_STEPS), _SLICE):
            if not clock.is_within(1):
                break
            shortener.advance(_SLICE)
    return shortener.path()


def _search(trip: Trip, inputs: SearchInputs, clock: Clock) -> Path | None:
    vehicle, terrain = trip.vehicle, inputs.graph.terrain
    length = np.hypot(*np.diff(inputs.line, axis=0).T).sum()
    if 0 < inputs.cost < math.inf and length:
        vehicle.usual_rate = max(inputs.cost / length, vehicle.least_rate)
    points = points_along(inputs.line, vehicle)
    spare_nodes = _NODES_PER_STEP * (length / trip.step + _SPARE_STEPS)
    room_to_turn = 8 * (vehicle.turning_radius + vehicle.reach + 1) * vehicle.usual_rate
    search = _begin(trip, inputs, points, 1.5 * inputs.cost + room_to_turn)
    if _seek_first_path(search, clock, spare_nodes + terrain.size / _CELLS_PER_NODE):
        elsewhere = narrow_places(inputs.graph, trip.frame.cell_size, inputs.line)
        search = _begin(trip, inputs, np.vstack([points, elsewhere]), math.inf)
        _seek_first_path(search, clock, math.inf)
    for_first_path = search.node_count
    while search.price < math.inf and clock.is_within(_SHARE_FOR_SEARCH):
        times = _POOR_PATH_FACTOR if search.price > _POOR_RATIO * search.estimate else 1
        is_spent = search.node_count > 2 * for_first_path + times * spare_nodes
        if is_spent or not search.advance(_SLICE):
            break
    return search.path()


def _seek_first_path(search: HybridSearch, clock: Clock, most_nodes: float) -> bool:
    """Search until there is a path, or it gives up. Returns whether `most_nodes` stopped it."""
    while search.advance(_SLICE) and search.price == math.inf and clock.is_within(1):
        if search.node_count > most_nodes:
            return True
    return False


def _begin(trip: Trip, inputs: SearchInputs, points: Points, max_cost: float) -> HybridSearch:
    """Return a search that knows the tight gaps at some points, with fields that reach a cost."""
    graph, size = inputs.graph, trip.frame.cell_size
    return HybridSearch(
        trip.vehicle,
        trip.start,
        trip.goal,
        inputs.goal_yaws,
        approaches_at(points, trip.vehicle, trip.frame),
        _guide(graph, size, graph.goals, True, max_cost),
        _guide(graph, size, graph.starts, False, max_cost),
        trip.step,
    )


def _guide(
    graph: Graph, cell_size: Point, sources: list[Cell], inward: bool, max_cost: float
) -> _Guide:
    """A field, scaled down so that it hardly ever overestimates."""
    terrain = graph.terrain
    cells = np.array([y * terrain.width + x for x, y in sources], np.uint32)
    query = field_query(terrain, cells, inward)
    query.max_cost = max_cost / graph.cost_factor
    tree, corner = grow_tree(terrain, query), (0, 0)
    if tree.nodes is None:
        costs = tree.costs.reshape(terrain.height, terrain.width)
    else:  # lay out only the box round it
        rows, columns = np.divmod(tree.nodes.astype(np.int64), terrain.width)
        corner = columns.min(initial=terrain.width), rows.min(initial=terrain.height)
        rows, columns = rows - corner[1], columns - corner[0]
        costs = np.full((rows.max(initial=0) + 1, columns.max(initial=0) + 1), np.inf)
        costs[rows, columns] = tree.costs
    x, y = np.add(graph.origin, np.multiply(corner, graph.pitch)) * cell_size
    across, down = np.multiply(graph.pitch, cell_size)
    return _Guide(costs, (x, y), (across, down), graph.cost_factor / GRID_DETOUR)
