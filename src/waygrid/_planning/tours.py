"""The option `order="best"`: prices the legs between all the stops, orders them, and walks them."""

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Ending, Result
from .._inputs.cell_sets import members
from .._inputs.cells import cell_in
from .._inputs.costs import WALL, Costs
from .._map.real_walls import RealWalls
from ..route import Notes
from .legs import Legs
from .overlays import Marks
from .pairs.rules import Rules
from .pairs.threads import Job
from .snapping import Snapper
from .stop_order import MOST_EXACT, cheapest_order, improved_order, possible_order
from .sweeps import available_cores

_CELLS_FOR_THREADS = 1 << 20  # times the stops. With fewer, threads would take longer to start


def find_tour(
    terrain: Terrain, query: Query, real_walls: RealWalls | None, may_use_threads: bool
) -> tuple[Result, Notes]:
    """The limit on the cost plays no part in the order. It holds when the legs are walked."""
    numbers: dict[int, list[int]] = {}  # of the stops at each cell, which are made together
    for number, cell in enumerate(query.via):
        numbers.setdefault(cell, []).append(number)
    stops, snapper = list(numbers), Snapper(terrain, query, real_walls)
    starts = CellSet(terrain, np.array(snapper.stand_ins(query.start), np.uint32))
    goals = None if query.ends_at_stop else snapper.goals()[0]
    ends = query.leg(starts.tolist()[0], goals or starts)
    if ending := ends.blocked_end(terrain):
        return Result(ending, query.algorithm, 0, terrain.version), Notes()

    stand_ins = [snapper.stand_ins(stop) for stop in stops]
    owners = np.repeat(np.arange(len(stops)), list(map(len, stand_ins)))
    is_large = terrain.size * len(owners) > _CELLS_FOR_THREADS
    workers = available_cores() if may_use_threads and is_large else 1
    costs = _costs_between(terrain, query, starts, np.concatenate(stand_ins), goals, workers)
    if not (has_way_to_goal := costs[0, 0] < WALL):
        costs[:, 0] = 0  # then no stop is to blame for not leading there
    visited = _order_of(costs, owners)
    if len(visited) < len(stops) or not has_way_to_goal:
        missed = tuple(cell_in(terrain, stops[i]) for i in np.setdiff1d(owners, visited))
        failure = Result(Ending.UNREACHABLE, query.algorithm, 0, terrain.version)
        return failure, Notes(unreachable=missed)

    order = tuple(number for stop in visited for number in numbers[stops[stop]])
    query.via = tuple(query.via[number] for number in order)
    if query.ends_at_stop:
        query.goals = query.targets = CellSet(terrain, query.via[-1])
    result, notes = Legs(terrain, query, real_walls).solve()
    return result, notes._replace(order=order)


def _costs_between(
    terrain: Terrain,
    query: Query,
    starts: CellSet,
    cells: NDArray[np.intp],
    goals: CellSet | None,
    workers: int,
) -> Costs:
    """Return the matrix of stop_order.py, scaled so that its sums cannot overflow."""
    marks = Marks()
    if (overlay := query.overlay) is not None:
        marks = Marks._make(getattr(overlay, name) for name in Marks._fields)
    rules = Rules(marks.without(terrain, starts), {}, {})
    rows = np.concatenate([members(starts), cells]).astype(np.uint32)
    columns = np.append(rules.add_place(terrain, members(goals)) if goals else 0, cells)

    # A batch lets a route leave a marked start, but a tour cannot go on from a marked stop.
    is_asked = np.outer(~rules.is_marked(rows), np.ones(len(columns), np.bool_))
    is_asked[:, 0] &= bool(goals)
    pairs = np.stack(np.broadcast_arrays(rows[:, None], columns.astype(np.uint32)), axis=2)
    costs = np.where(rows[:, None] == columns, 0, WALL)
    costs[:, 0] = 0 if goals is None else np.where(np.isin(rows, members(goals)), 0, WALL)
    costs[is_asked] = Job(terrain, pairs[is_asked], "costs", rules).run(workers).costs
    costs = np.vstack([costs[: len(starts)].min(axis=0), costs[len(starts) :]])
    return costs / (1 << len(costs).bit_length())


def _order_of(costs: Costs, owners: NDArray[np.intp]) -> list[int]:
    """Return the stops in order, less any that no tour can make. `owners` has each node's stop."""
    count = owners[-1] + 1
    if count <= MOST_EXACT and (order := cheapest_order(costs, owners)):
        return [int(owners[node - 1]) for node in order]
    # Each stop is priced at one stand-in. Its legs will still take whichever is best.
    by_detour = np.lexsort((costs[0, 1:] + costs[1:, 0], owners))
    nodes = np.append(0, 1 + by_detour[owners.searchsorted(np.arange(count))])
    order = possible_order(costs := costs[np.ix_(nodes, nodes)])
    return [node - 1 for node in (improved_order(costs, order) if len(order) == count else order)]
