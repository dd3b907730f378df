"""Works out what steers the units of a plan: whole tables where they pay, and else routes."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.distances import Distances, all_steps_cost_the_same, typical_scale
from .._core.crowd.guides import Guides
from .._core.crowd.tables import Tables, bytes_per_table
from .._core.map.terrain import Terrain
from .._grid_access import AnyGrid, GridParts, any_grid_from, lattice
from .._inputs.cells import cell_in
from .._inputs.costs import WALL
from ..route import Route
from .inputs import cells_of, terrain_of
from .problem import Problem

MAX_TABLE_BYTES = 1200 * 2**20  # for all units together
# On a map with more open cells than this, a table takes longer to fill than a route takes to find
# and follow. That does not matter while all the tables have only a few cells in sum.
_MAX_TABLE_CELLS = 2**16
_FEW_CELLS = 2**21  # some milliseconds' work

SomeDistances = TypeVar("SomeDistances", bound=Distances)


class OutOfTimeError(Exception):
    """A deadline has passed."""


def check_time(deadline: float) -> None:
    if time.monotonic() >= deadline:
        raise OutOfTimeError


class Steering(NamedTuple):
    distances: Distances
    scale: float  # a step's weight over its cost, or 0 if all steps weigh 1
    weights: list[int]  # of each unit's best way, with no other unit on the map


def scale_for(terrain: Terrain) -> float:
    return 0.0 if all_steps_cost_the_same(terrain) else typical_scale(terrain)


def steering_for(problem: Problem, deadline: float) -> Steering | None:
    """None if some unit could not reach its goal even alone."""
    terrain, units = problem.terrain, len(problem.starts)
    scale = scale_for(terrain)
    tables_pay = terrain.open_count <= _MAX_TABLE_CELLS or units * terrain.size <= _FEW_CELLS
    if tables_pay and units * bytes_per_table(terrain, scale) <= MAX_TABLE_BYTES:
        tables = filled_tables(problem, scale, None, deadline)
        weights = [weight for weight in tables.from_cells(problem.starts) if weight is not None]
        return Steering(tables, scale, weights) if len(weights) == units else None

    guides, weights = _with_layers(Guides(terrain, problem.goals, scale), problem, scale), []
    for unit, route in enumerate(_routes(problem, problem.grids, "auto", deadline)):
        if not route:
            return None
        weights.append(guides.set_route(unit, cells_of(route, terrain)))
    return Steering(guides, scale, weights)


def empty_tables(
    problem: Problem, scale: float, slots: int, tolls: NDArray[np.uint16] | None
) -> Tables:
    return _with_layers(Tables(problem.terrain, problem.goals, scale, slots, tolls), problem, scale)


def _with_layers(distances: SomeDistances, problem: Problem, scale: float) -> SomeDistances:
    if problem.has_bodies:
        for layer, size in enumerate(np.unique(problem.sizes).tolist()):
            distances.set_layer(layer, terrain_of(problem.grids[layer]), size, scale)
        for unit, layer in enumerate(problem.layers.tolist()):
            distances.put_on_layer(unit, layer)
    return distances


def filled_tables(
    problem: Problem, scale: float, tolls: NDArray[np.uint16] | None, deadline: float
) -> Tables:
    """Make a table for each unit, on all cores if there is enough to do."""
    units = len(problem.goals)
    tables = empty_tables(problem, scale, units, tolls)
    share = max(_FEW_CELLS // problem.terrain.size // (8 if scale else 1), 1)

    def fill(first: int) -> None:
        check_time(deadline)
        tables.fill(first, first + share)

    if units <= share:
        fill(0)
        return tables
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        list(pool.map(fill, range(0, units, share)))
    finally:
        pool.shutdown(cancel_futures=True)
    return tables


def lower_bound(problem: Problem, steering: Steering, deadline: float) -> int:
    """The fewest steps that each unit needs, added up."""
    if not steering.scale:
        return sum(steering.weights)
    if problem.terrain.elevation is None:
        grids = [_with_steps_of_one(terrain_of(grid)) for grid in problem.grids]
        routes = _routes(problem, grids, "auto", deadline)
    else:  # which steps are too steep depends on their true lengths, so those cannot all be made 1
        routes = _routes(problem, problem.grids, "bfs", deadline)
    return sum(route.steps for route in routes)


def _routes(
    problem: Problem, grids: list[AnyGrid], algorithm: Literal["auto", "bfs"], deadline: float
) -> Iterator[Route[Any]]:
    """Each unit's route on the grid of its layer, with no other unit on the map."""
    for start, goal, layer in np.stack([problem.starts, problem.goals, problem.layers], 1).tolist():
        check_time(deadline)
        grid = grids[layer]
        yield grid.route(cell_in(grid, start), cell_in(grid, goal), algorithm=algorithm)


def _with_steps_of_one(terrain: Terrain) -> AnyGrid:
    """A grid with the same legal steps, on which each costs 1."""
    parts = GridParts.of(terrain, None)
    moves = lattice.with_lengths_of_one(parts.moves)
    costs = np.where(parts.costs < WALL, 1.0, WALL)
    links, spacing = dict.fromkeys(parts.links, 1), parts.spacing and (1, 1, 1)
    return any_grid_from(parts._replace(costs=costs, moves=moves, links=links, spacing=spacing))
