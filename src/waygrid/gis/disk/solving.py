"""The queue of tiles: visits the one with the cheapest seed, until no tile has any.

A visit relaxes every step from every cell that it lowers, except on the rim of its grid. Those
cells become seeds of the tiles that own them. So when the queue is empty no step can lower any
cell, and each holds the least sum of step costs over all paths.

A visit is a pure function of what is sent with it. So a cluster's workers need not see any file,
and if one dies, the scheduler gives its visit to another.
"""

import heapq
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from ..._inputs.costs import Costs
from ..._support.dask_client import submit_large, threads_of
from ...errors import WaygridError
from .scratch import ScratchArray
from .source import Question
from .tiles import Layers, Seeds, Tile, TileId, Tiling, spread

_VISITS_PER_THREAD = 2  # one runs while the next is on its way

Results = Generator[tuple[Tile, Costs], None, None]


class Solver:
    """Holds the tiles that have seeds, by the least cost among them."""

    def __init__(self, question: Question, tiling: Tiling, ground: list[ScratchArray]) -> None:
        self._question, self._tiling, self._ground = question, tiling, ground
        self._seeds: dict[TileId, list[Seeds]] = {}
        self._heap: list[tuple[float, TileId, int]] = []
        self._visits: dict[TileId, int] = {}  # an entry from before a tile's last visit is stale

    def solve(self, costs: ScratchArray, client: Any, report: Callable[[float], object]) -> int:
        """Fill in the costs. Reports the share of the tiles reached, and returns the visits."""
        self._add(self._question.sources)
        with closing(self._run_here() if client is None else self._run_on(client)) as results:
            for tile, found in results:
                self._add(_merge(costs, tile, found))
                del found  # or it would be held during the next visit
                report(len(self._visits) / self._tiling.count)
        return sum(self._visits.values())

    def _add(self, seeds: Seeds) -> None:
        for tile_id, own in self._tiling.by_tile(seeds):
            self._seeds.setdefault(tile_id, []).append(own)
            entry = float(own.costs.min()), tile_id, self._visits.get(tile_id, 0)
            heapq.heappush(self._heap, entry)

    def _next_visit(self) -> Callable[[], tuple[Tile, Costs]]:
        """Take the first tile off the queue, and return the call that visits it."""
        while True:
            _, tile_id, visits = heapq.heappop(self._heap)
            if visits == self._visits.get(tile_id, 0):
                break
        self._visits[tile_id] = visits + 1
        tile, seeds = self._tiling.tile(tile_id), Seeds.joined(self._seeds.pop(tile_id))
        layers = tile.gather(lambda window: [array.read(window) for array in self._ground])
        return partial(_visit, tile, layers, seeds, self._question.inward, self._question.max_cost)

    def _run_here(self) -> Results:
        while self._seeds:
            yield self._next_visit()()

    def _run_on(self, client: Any) -> Results:
        """Keep a dask cluster's threads busy, and yield the results in any order."""
        from concurrent.futures import CancelledError

        from distributed import KilledWorker, as_completed

        budget = self._question.source.budget
        most = min(budget.tiles_in_flight, _VISITS_PER_THREAD * threads_of(client))
        running, finished = set[Any](), as_completed(loop=client.loop)
        try:
            while self._seeds or running:
                while self._seeds and len(running) < most:
                    # As one call, a visit is opaque: dask would take its arguments apart.
                    running.add(future := submit_large(client, self._next_visit()))
                    finished.add(future)
                future = next(finished)
                try:
                    yield future.result()
                except (CancelledError, KilledWorker, OSError) as error:
                    raise WaygridError(f"the cluster did not finish a tile: {error}") from error
                running.remove(future)
        finally:  # letting go of the visits that are left makes the scheduler drop them
            finished.clear()
            for each in running:
                each.release()


def _visit(
    tile: Tile, layers: Layers, seeds: Seeds, inward: bool, max_cost: float | None
) -> tuple[Tile, Costs]:
    """Return the tile, and the cost of each place in it by way of these seeds alone."""
    return tile, spread(tile.grid(layers), tile.starting_costs(seeds), inward, max_cost).costs


def _merge(costs: ScratchArray, tile: Tile, found: Costs) -> Seeds:
    """Store what a visit has lowered, and return the part of that which is on the tile's rim."""
    is_lower = np.zeros(tile.shape, np.bool_)
    for window, places in tile.pieces():
        is_lower[places] = costs.lower(window, found[places])
    return tile.marked(is_lower & tile.rim, found)
