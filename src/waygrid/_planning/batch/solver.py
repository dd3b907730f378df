"""Checks a batch's pairs, has them answered here or on a cluster, and makes the results."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import Cells, as_indices
from ..._inputs.cells import Sized, as_cells, index_of, indices_of
from ..._inputs.scalars import count, is_many
from ..._map.context import Context
from ..._map.parts import GridParts
from ..._map.real_walls import RealWalls
from ...errors import WaygridError, quote
from ...route import Route, route_from
from .cluster import Cluster
from .threads import Answers, Detail, Job, Pairs
from .with_options import Options, route_each

_MAX_WORKERS = 1024
_PAIRS_AT_ONCE = 1 << 20


class Solver:
    """Answers batches for a map as it was when the solver was made."""

    def __init__(
        self,
        terrain: Terrain,
        context: Context,
        real_walls: RealWalls | None,
        workers: int | None,
        client: Any,
    ) -> None:
        self._terrain, self._context, self._real_walls = terrain, context, real_walls
        if workers is None:  # a cluster has threads of its own
            workers = (os.cpu_count() or 1) if client is None else 1
        self._workers = min(count(workers, "workers", least=1), _MAX_WORKERS)
        self._cluster = None
        if client is not None:
            parts = GridParts.of(terrain, context.placement)._replace(real_walls=real_walls)
            self._cluster = Cluster(client, terrain, parts)

    def answers(self, pairs: Pairs, detail: Detail) -> Answers:
        if self._cluster is not None:
            return self._cluster.solve(pairs, detail, self._workers)
        return Job(self._terrain, pairs, detail).run(self._workers)

    def routes(self, pairs: Pairs, options: Options | None = None) -> list[Route]:
        """Plain routes may share their work. With options, each pair is searched by itself."""
        if options is None:
            answers = self.answers(pairs, "routes")
            return [self.route_of(answers, row) for row in range(len(pairs))]
        terrain, context = self._terrain, self._context
        if self._cluster is None:
            return route_each(terrain, context, self._real_walls, pairs, options, self._workers)
        return [
            route_from(route._result.for_version(terrain.version), context, route._notes)
            for route in self._cluster.route_each(pairs, options, self._workers)
        ]

    def route_of(self, answers: Answers, row: int) -> Route:
        result = answers.results[row]
        if self._cluster is not None:  # it comes from a worker's copy of the map
            result = result.for_version(self._terrain.version)
        return route_from(result, self._context)

    def cost_matrix(self, starts: Cells, goals: Cells) -> NDArray[np.float64]:
        if callable(starts) or callable(goals):
            raise WaygridError("a cost matrix needs cells or a mask, not a function")
        rows = as_indices(starts, self._terrain, "start")
        columns = as_indices(goals, self._terrain, "goal")
        matrix = np.empty((len(rows), len(columns)))
        # A few lines at a time, each with one end in common, bound the memory.
        by_column = len(columns) < len(rows)
        few, many, lines = (columns, rows, matrix.T) if by_column else (rows, columns, matrix)
        step = max(_PAIRS_AT_ONCE // max(len(many), 1), 2 * (os.cpu_count() or 1))
        for first in range(0, len(few), step):
            ends = np.meshgrid(few[first : first + step], many, indexing="ij")
            pairs = np.stack(ends[::-1] if by_column else ends, axis=-1).reshape(-1, 2)
            lines[first : first + step] = self.answers(pairs, "costs").costs.reshape(-1, len(many))
        return matrix


def as_pairs(pairs: Any, size: Sized) -> Pairs:
    if isinstance(pairs, np.ndarray) and pairs.shape[1:] in ((2, 2), (4,)):
        return indices_of(as_cells(pairs.reshape(-1, 2), size), size.width).reshape(-1, 2)
    if not is_many(pairs):
        raise WaygridError(f"expected a list of (start, goal) pairs, not {quote(pairs)}")
    indices: list[int] = []
    for number, pair in enumerate(pairs):
        try:
            start, goal = pair
            indices += index_of(start, size, "start"), index_of(goal, size, "goal")
        except WaygridError as error:
            raise WaygridError(f"pair {number}: {error}") from None
        except (TypeError, ValueError):
            raise WaygridError(f"pair {number} must be (start, goal), not {quote(pair)}") from None
    return np.array(indices, np.uint32).reshape(-1, 2)
