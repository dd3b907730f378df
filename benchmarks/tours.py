"""Tours of 200 stops, against OR-Tools on the same costs, and against the time of those costs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from waygrid import generate

from . import suite
from .report import best_times, duration, row, table_head, times

_SECONDS = 10
_GRAINS = 1000  # to a unit of cost, as OR-Tools takes whole numbers


def measure(maps: Path | None) -> Iterator[str]:
    yield table_head(
        "Map", "Stops", "Ends", "Order given", "Against OR-Tools", "Matrix", "Tour", "Ratio"
    )
    game = suite.game_map(maps, 8, 1)
    hills = generate.hills(512, 512, moves=8)
    for x in range(32, 512, 64):  # ledges, which can be passed eastwards only at their ends
        for y in range(40, 472):
            hills.block((x, y), (x + 1, y), both_ways=False)
    trials = [(game.name, game.grid, 15, True), (game.name, game.grid, 200, True)]
    trials += [(game.name, game.grid, 200, False), ("hills with ledges", hills, 200, True)]
    for seed, (name, grid, count, returns) in enumerate(trials):
        labels = grid.regions().T
        largest = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())
        cells = np.random.default_rng(seed).choice(largest, count + 1, replace=False)
        start, *stops = places = [(x, y) for x, y in cells.tolist()]
        tour = partial(grid.route, start, start if returns else None, via=stops, order="best")
        matrix = partial(grid.cost_matrix, places, places)
        costs, cost = matrix(), tour().cost
        costs[:, 0] *= returns
        given = float(costs[range(count + 1), [*range(1, count + 1), 0]].sum())
        before, after = best_times([matrix, tour], 3)
        yield row(
            name,
            str(count),
            "at the start" if returns else "anywhere",
            times(given / cost),
            f"{round(100 * (cost / _by_or_tools(costs) - 1), 1) + 0:+.1f}%",
            duration(before),
            duration(after),
            times(after / before),
        )


def _by_or_tools(costs: NDArray[np.float64]) -> float:
    """The cost of the round trip that its guided local search finds."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    nodes = pywrapcp.RoutingIndexManager(len(costs), 1, 0)
    model = pywrapcp.RoutingModel(nodes)
    whole = np.rint(costs * _GRAINS).astype(np.int64).tolist()
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(whole))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    settings.local_search_metaheuristic = guided
    settings.time_limit.seconds = _SECONDS
    return float(model.SolveWithParameters(settings).ObjectiveValue()) / _GRAINS
