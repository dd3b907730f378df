"""Checks a batch's pairs, has them answered here or on a cluster, and makes the results."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import Cells, Indices, as_places
from ..._inputs.cells import Sized, as_cells, index_of, indices_of
from ..._inputs.costs import Costs
from ..._inputs.options import checked_options
from ..._inputs.scalars import count, is_many
from ..._map.context import Context
from ..._map.parts import GridParts
from ..._map.real_walls import RealWalls
from ...errors import WaygridError, quote
from ...route import NO_NOTES, Notes, Route, route_from
from ..patches import costs_between_places
from .cluster import Cluster
from .first_steps import costs_by_first_steps, first_steps_suffice
from .rules import Rules
from .threads import Answers, Detail, Pairs, Rows, answer_pairs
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

    def read_pairs(self, pairs: Any) -> Pairs:
        return as_pairs(pairs, self._terrain)

    def answers(self, pairs: Pairs, detail: Detail, rules: Rules | None = None) -> Answers:
        rules = rules or Rules(self._terrain)
        if self._cluster is not None:
            return self._cluster.solve(pairs, detail, rules, self._workers)
        return answer_pairs(self._terrain, pairs, detail, rules, self._workers)

    def routes(self, pairs: Pairs, options: Options | None = None) -> list[Route]:
        """Plain routes may share their work. With options, each pair is searched by itself."""
        if options is None:
            answers = self.answers(pairs, "routes")
            return [self.route_of(answers, row) for row in range(len(pairs))]
        terrain, context, workers = self._terrain, self._context, self._workers
        others = Options(options.algorithm, dict(options.keywords))
        rules = Rules.take_from(terrain, others.keywords)
        if self._cluster is None:
            return route_each(terrain, context, self._real_walls, pairs, rules, others, workers)
        return [
            route_from(route._result.for_version(terrain.version), context, route._notes)
            for route in self._cluster.route_each(pairs, rules, others, workers)
        ]

    def cheapest_routes(self, pairs: Pairs, checked: Mapping[str, Any]) -> list[Route]:
        """Find routes under the common options, and let those with an end in common share work."""
        rules, starts = Rules.take_from(self._terrain, dict(checked)), pairs[:, 0].tolist()
        answers = self.answers(pairs, "routes", rules)
        notes = {start: rules.for_start(start).notes for start in set(starts)}
        return [self.route_of(answers, row, notes[start]) for row, start in enumerate(starts)]

    def route_of(self, answers: Answers, row: int, notes: Notes = NO_NOTES) -> Route:
        result = answers.results[row]
        if self._cluster is not None:  # it comes from a worker's copy of the map
            result = result.for_version(self._terrain.version)
        return route_from(result, self._context, notes)

    def cost_matrix(self, starts: Cells, goals: Cells, options: Mapping[str, Any]) -> Costs:
        terrain = self._terrain
        rules = Rules.take_from(terrain, checked_options(options, "cost_matrix"))
        if callable(starts) or callable(goals):
            raise WaygridError("a cost matrix needs cells or a mask, not a function")
        rows, row_sizes = sources = as_places(starts, terrain, "start")
        columns, column_sizes = targets = as_places(goals, terrain, "goal")
        if len(rows) + len(columns) > len(row_sizes) + len(column_sizes):
            between_cells = partial(self._matrix, rules)
            return costs_between_places(
                terrain, sources, targets, rules.marks, rules.max_cost, between_cells
            )
        return self._matrix(rules, rows, columns)

    def _matrix(self, rules: Rules, rows: Indices, columns: Indices) -> Costs:
        """The rows whose starts are marked are filled in separately, as they share less work."""
        terrain = self._terrain
        matrix, is_marked = np.empty((len(rows), len(columns))), rules.is_marked(rows)
        costs_between = partial(self._costs_between, rules)

        plain, marked = np.flatnonzero(~is_marked), np.flatnonzero(is_marked)
        for lines, span in _blocks(plain, len(columns), by_column=len(columns) < len(plain)):
            matrix[lines, span] = costs_between(rows[lines], columns[span])
        if not len(marked):
            return matrix
        has_few_goals = len(columns) * terrain.moves.count < len(marked)
        by_column = has_few_goals and first_steps_suffice(terrain, rules, rows[marked])
        for lines, span in _blocks(marked, len(columns), by_column):
            ends = rows[lines], columns[span]
            matrix[lines, span] = (
                costs_by_first_steps(terrain, rules, *ends, costs_between)
                if by_column
                else costs_between(*ends)
            )
        return matrix

    def _costs_between(self, rules: Rules, starts: Indices, goals: Indices) -> Costs:
        pairs = np.empty((len(starts), len(goals), 2), np.uint32)
        pairs[..., 0], pairs[..., 1] = starts[:, None], goals
        return self.answers(pairs.reshape(-1, 2), "costs", rules).costs.reshape(pairs.shape[:2])


def _blocks(rows: Rows, columns: int, by_column: bool) -> Iterator[tuple[Rows, slice]]:
    """Cut a matrix into a few whole columns, or whole rows, at a time, to bound the memory. The
    pairs of each have an end in common."""
    few, many = (columns, len(rows)) if by_column else (len(rows), columns)
    step = max(_PAIRS_AT_ONCE // max(many, 1), 2 * (os.cpu_count() or 1))
    for first in range(0, few, step):
        span = slice(first, first + step)
        yield (rows, span) if by_column else (rows[span], slice(None))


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
