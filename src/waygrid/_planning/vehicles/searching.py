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
from ...placement import Point
from ...route import Status
from ..any_angle.roadmap import Graph
from ..tree import field_query, grow_tree
from .plane import Path, Pose

_SLICE = 64  # nodes of each tree, or changes to a path, between looks at the clock
import os
_SPARE_NODES = float(os.environ.get("SN", 2000))
_NODES_PER_STEP = float(os.environ.get("NS", 40))
_TRIES = float(os.environ.get("TR", 2000))
_TRIES_PER_STEP = float(os.environ.get("TS", 40))
_CELLS_PER_NODE = 200


class Trip(NamedTuple):
    """A question on the plane, with what the inner disc's line has shown of it."""

    vehicle: Vehicle
    start: Pose
    goal: Pose
    goal_yaws: list[float]  # with which the body fits there
    graph: Graph
    cell_size: Point
    cost_factor: float  # turns the graph's costs into the map's
    length: float  # of the line
    cost: float


class _Guide(NamedTuple):
    """See _core/vehicle/guide.pxd."""

    costs: NDArray[np.float64]
    origin: Point
    pitch: Point
    factor: float


def find_path(trip: Trip, deadline: float) -> Path | None:
    """Return a cheap path, or None if none was found by the deadline."""
    vehicle = trip.vehicle
    radius, diagonal = vehicle.turning_radius, math.hypot(trip.graph.terrain.width, trip.graph.terrain.height) * trip.graph.pitch
    step = max(min(max(radius * math.tau / 16, vehicle.reach / 3), diagonal / 16), 1)
    steps = trip.length / step
    if trip.cost:
        vehicle.usual_rate = max(trip.cost / trip.length, vehicle.least_rate)

    max_cost = 1.5 * trip.cost + (8 * radius + 4 * vehicle.reach + 8) * vehicle.usual_rate
    if trip.graph.terrain.elevation is not None:
        max_cost = math.inf
    search, is_cut = _begin(trip, step, max_cost)
    most_nodes = math.inf
    paths = []
    while search.advance(_SLICE) and search.node_count < most_nodes and time.monotonic() < deadline:
        if search.price < math.inf:
            most_nodes = min(most_nodes, 2 * search.node_count + _SPARE_NODES + _NODES_PER_STEP * steps)
        elif is_cut and search.node_count * _CELLS_PER_NODE > trip.graph.terrain.size + 1e6:
            search, is_cut = _begin(trip, step, math.inf)
    if (path := search.path()) is None:
        STATS.update(nodes=search.node_count)
        return None
    t=time.perf_counter()
    shortener = Shortener(vehicle, path, len(trip.goal) == 2, step)
    for _ in range(int((_TRIES + _TRIES_PER_STEP * len(path)) / _SLICE)):
        if time.monotonic() > deadline:
            break
        shortener.advance(_SLICE)
    STATS.update(nodes=search.node_count, raw=search.price, short=time.perf_counter()-t, price=shortener.price, segs=len(shortener.path()))
    return shortener.path()

STATS={}

def _begin(trip: Trip, step: float, max_cost: float) -> tuple[HybridSearch, bool]:
    """Return a search whose fields reach as far as a cost, and whether that cut them short."""
    to_goal, goal_ending = _guide(trip, trip.graph.goals, True, max_cost)
    from_start, start_ending = _guide(trip, trip.graph.starts, False, max_cost)
    search = HybridSearch(
        trip.vehicle, trip.start, trip.goal, trip.goal_yaws, to_goal, from_start, step
    )
    return search, Status.LIMIT in (goal_ending, start_ending)


def _guide(trip: Trip, sources: list[Cell], inward: bool, max_cost: float) -> tuple[_Guide, Status]:
    terrain, origin, pitch = trip.graph[:3]
    cells = np.array([y * terrain.width + x for x, y in sources], np.uint32)
    query = field_query(terrain, cells, inward)
    query.max_cost = max_cost / trip.cost_factor
    tree, corner = grow_tree(terrain, query), (0, 0)
    if tree.nodes is None:
        costs = tree.costs.reshape(terrain.height, terrain.width)
    else:  # lay out only the box round it
        rows, columns = np.divmod(tree.nodes.astype(np.int64), terrain.width)
        corner = columns.min(initial=terrain.width), rows.min(initial=terrain.height)
        rows, columns = rows - corner[1], columns - corner[0]
        costs = np.full((rows.max(initial=0) + 1, columns.max(initial=0) + 1), np.inf)
        costs[rows, columns] = tree.costs
    x, y = np.add(origin, np.multiply(corner, pitch)) * trip.cell_size
    across, down = np.multiply(pitch, trip.cell_size)
    return _Guide(costs, (x, y), (across, down), trip.cost_factor), tree.ending
