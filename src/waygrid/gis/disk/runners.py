"""Runs visits to tiles, in this process or on a dask cluster.

A visit is a pure function of what is sent with it. So workers need not see any file, and if one
dies, the scheduler gives its visit to another.
"""

from typing import Any, NamedTuple

from ..._inputs.costs import Costs
from ...errors import WaygridError, quote
from .tiles import Layers, Seeds, Tile, spread

_VISITS_PER_THREAD = 2  # one runs while the next is on its way
_NO_SIZE_WARNING = {"distributed.admin.large-graph-warning-threshold": "1 PB"}


class Visit(NamedTuple):
    """All that is needed to spread some costs through one tile."""

    tile: Tile
    layers: Layers
    seeds: Seeds
    inward: bool
    max_cost: float | None

    def run(self) -> Costs:
        """Return the cost of each place in the tile, by way of these seeds alone."""
        grid, starts = self.tile.grid(self.layers), self.tile.starting_costs(self.seeds)
        return spread(grid, starts, self.inward, self.max_cost).costs


class InProcess:
    """Runs one visit at a time."""

    def __init__(self) -> None:
        self._waiting: list[Visit] = []

    def has_room(self) -> bool:
        return not self._waiting

    def start(self, visit: Visit) -> None:
        self._waiting.append(visit)

    def next_result(self) -> tuple[Tile, Costs]:
        visit = self._waiting.pop()
        return visit.tile, visit.run()

    def close(self) -> None:
        self._waiting.clear()


class OnCluster:
    """Keeps a cluster's threads busy, with at most `most` visits at once."""

    def __init__(self, client: Any, most: int) -> None:
        if not all(hasattr(client, name) for name in ("submit", "cancel", "nthreads")):
            raise WaygridError(f"client must be a dask.distributed.Client, not {quote(client)}")
        from distributed import as_completed

        threads = max(sum(client.nthreads().values()), 1)
        self._client, self._most = client, min(most, _VISITS_PER_THREAD * threads)
        self._tiles: dict[Any, Tile] = {}  # by the future of each visit
        self._finished = as_completed(loop=client.loop)

    def has_room(self) -> bool:
        return len(self._tiles) < self._most

    def start(self, visit: Visit) -> None:
        import dask

        with dask.config.set(_NO_SIZE_WARNING):
            # As a bound method, the visit is opaque: dask would take its tuples and lists apart.
            future = self._client.submit(visit.run, pure=False)
        self._tiles[future] = visit.tile
        self._finished.add(future)

    def next_result(self) -> tuple[Tile, Costs]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        future = next(self._finished)
        try:
            costs = future.result()
        except (CancelledError, KilledWorker, OSError) as error:
            raise WaygridError(f"the cluster did not finish a tile: {error}") from error
        return self._tiles.pop(future), costs

    def close(self) -> None:
        """Let go of the visits that are left, which makes the scheduler drop them."""
        self._finished.clear()
        for future in self._tiles:
            future.release()
        self._tiles.clear()


Runner = InProcess | OnCluster  # each takes visits, and gives back their results in any order
