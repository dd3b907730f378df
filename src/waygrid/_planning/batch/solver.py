"""Checks a batch's pairs, has them answered here or on a cluster, and makes the results."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import Cells, Indices, as_index_pairs, as_indices, as_places, is_one_cell
from ..._inputs.cells import any_geometry, is_numbers, one_by_one
from ..._inputs.costs import Costs
from ..._inputs.options import checked_options
from ..._inputs.scalars import count
from ..._map.context import Context
from ..._map.parts import GridParts
from ..._map.real_walls import RealWalls
from ...errors import WaygridError
from ...route import NO_NOTES, Notes, Route, route_from
from ..overlays import notes_for
from ..pairs.rules import Rules
from ..pairs.threads import Answers, Detail, Job, Pairs, Rows
from ..sweeps import available_cores
from .cluster import Cluster
from .first_steps import costs_by_first_steps, first_steps_suffice
from .with_options import Options, route_each

_MAX_WORKERS = 1024
_PAIRS_AT_ONCE = 1 << 20
_LINES_AT_ONCE = 2 * available_cores()  # at the least, so that each core has a field to work on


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
            workers = available_cores() if client is None else 1
        self._workers = min(count(workers, "workers", least=1), _MAX_WORKERS)
        self._cluster = None
        if client is not None:
            parts = GridParts.of(terrain, context.placement)._replace(real_walls=real_walls)
            self._cluster = Cluster(client, terrain, parts, self._workers)

    def read_pairs(self, pairs: Any) -> Pairs:
        return as_index_pairs(pairs, self._terrain, ("start", "goal"))

    def answers(self, pairs: Pairs, detail: Detail, rules: Rules | None = None) -> Answers:
        rules = rules or Rules.read(self._terrain, {})
        if self._cluster is not None:
            return self._cluster.answers(pairs, detail, rules)
        return Job(self._terrain, pairs, detail, rules).run(self._workers)

    def route_of(self, answers: Answers, row: int, notes: Notes = NO_NOTES) -> Route:
        return route_from(answers.results[row], self._context, notes)

    def routes(self, pairs: Pairs, options: Options | None = None) -> list[Route[Any]]:
        """Plain routes may share their work. With options, each pair is searched by itself."""
        if options is None:
            answers = self.answers(pairs, "routes")
            return [self.route_of(answers, row) for row in range(len(pairs))]
        question = pairs, options.algorithm, Rules.read(self._terrain, options.keywords)
        if self._cluster is not None:
            return self._cluster.routes(self._context, *question)
        return route_each(self._terrain, self._context, self._real_walls, *question, self._workers)

    def routes_between(self, sites: list[Indices], checked: Mapping[str, Any]) -> list[Route]:
        """Find a route for each of the sites' `permutations`, under the common options."""
        terrain, rules = self._terrain, Rules.read(self._terrain, checked)
        places = [rules.add_place(terrain, cells) for cells in sites]
        pairs = np.array(list(permutations(places, 2)), np.uint32)
        answers, shared = self.answers(pairs, "routes", rules), notes_for(rules.marks)
        marked = np.compress(rules.is_marked(np.array(places, np.uint32)), places).tolist()
        notes = {start: notes_for(rules.marks_from(terrain, start)) for start in marked}
        starts = enumerate(pairs[:, 0].tolist())
        return [self.route_of(answers, row, notes.get(start, shared)) for row, start in starts]

    def cost_matrix(self, starts: Cells, goals: Cells, options: Mapping[str, Any]) -> Costs:
        """The rows whose starts are marked cells are filled in last, as they share less work."""
        terrain = self._terrain
        rules = Rules.read(terrain, checked_options(options, "cost_matrix"))
        rows, columns = self._places(starts, "start", rules), self._places(goals, "goal", rules)
        matrix = np.empty((len(rows), len(columns)))
        costs_between = partial(self._costs_between, rules)

        is_marked = rules.is_marked(rows) & (rows < terrain.size)
        plain, marked = np.flatnonzero(~is_marked), np.flatnonzero(is_marked)
        for lines, span in _blocks(plain, len(columns), by_column=len(columns) < len(plain)):
            matrix[lines, span] = costs_between(rows[lines], columns[span])
        has_few_goals = len(columns) * terrain.moves.count < len(marked)
        if by_column := has_few_goals and first_steps_suffice(terrain, rules, rows[marked]):
            costs_between = partial(costs_by_first_steps, terrain, rules, costs_between)
        for lines, span in _blocks(marked, len(columns), by_column):
            matrix[lines, span] = costs_between(rows[lines], columns[span])
        return matrix

    def _places(self, given: Any, role: str, rules: Rules) -> Indices:
        """Read the rows or the columns of a matrix. Each geometry is one, however large."""
        if callable(given):
            raise WaygridError("a cost matrix needs cells or a mask, not a function")
        terrain = self._terrain
        if not (is_one_cell(given) or is_numbers(given)):
            given = one_by_one(given, role)
            if any_geometry(given):
                places = as_places(given, terrain, role)
                return np.array([rules.add_place(terrain, cells) for cells in places], np.uint32)
        return as_indices(given, terrain, role)

    def _costs_between(self, rules: Rules, starts: Indices, goals: Indices) -> Costs:
        pairs = np.empty((len(starts), len(goals), 2), np.uint32)
        pairs[..., 0], pairs[..., 1] = starts[:, None], goals
        return self.answers(pairs.reshape(-1, 2), "costs", rules).costs.reshape(pairs.shape[:2])


def _blocks(rows: Rows, columns: int, by_column: bool) -> Iterator[tuple[Rows, slice]]:
    """Cut a matrix into a few whole columns, or whole rows, at a time, to bound the memory. The
    pairs of each have an end in common."""
    few, many = (columns, len(rows)) if by_column else (len(rows), columns)
    step = max(_PAIRS_AT_ONCE // max(many, 1), _LINES_AT_ONCE)
    for first in range(0, few, step):
        span = slice(first, first + step)
        yield (rows, span) if by_column else (rows[span], slice(None))
