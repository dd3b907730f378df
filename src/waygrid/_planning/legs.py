"""Solves a query that takes several searches, or legs: one with `via`, `snap` or `closest`.

It is dynamic programming over the stops. A stop may have several stand-ins and, where turns
cost, may be reached with several headings. So after each stop we keep the best way to each of
those, and go on from all of them. In rounds, the best way is the one with the lowest label, from
which the next leg sets out: see _core/rounds/points.pxd.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._core.search.query import ANY_HEADING, Query
from .._core.search.result import Ending, Result
from .._core.search.run import Run
from .._inputs.cell_sets import NO_CELLS, Indices, members
from .._inputs.cells import cell_in
from .._map.distances import in_range, squares_between
from .._map.real_walls import RealWalls
from ..route import ROUNDING_ALLOWANCE, Notes
from .algorithms import choose_algorithm
from .overlays import freed_at, notes_for
from .snapping import Snapper
from .solving import solve
from .tree import cells_reached, grow_tree

# `closest` first tries the cells within these distances of its goal, a ring at a time. Only then
# does it look at every cell that can be reached.
_NEARBY = (2, 8, 32)
_MAX_RINGS = 8
_MAX_TARGETS_FOR_RINGS = 64
_CELL_BYTES = 8  # in a path: x and y as int32


class _Way(NamedTuple):
    """One way of having come so far: its last leg, and the way from before that leg."""

    cell: int
    heading: int
    cost: float = 0
    steps: int = 0
    leg: Result | None = None
    before: "_Way | None" = None
    label: float = 0  # these two are for rounds
    round_ends: Sequence[int] = ()  # in the last leg, counted in steps from the route's start

    def rank(self) -> tuple[float, float, int]:
        return self.label, self.cost, self.steps

    def history(self) -> list["_Way"]:
        """The ways at the start and after each leg."""
        ways = [self]
        while ways[-1].before is not None:
            ways.append(ways[-1].before)
        return ways[::-1]


class Legs:
    def __init__(self, terrain: Terrain, query: Query, real_walls: RealWalls | None) -> None:
        self._terrain, self._query = terrain, query
        self._snapper = Snapper(terrain, query, real_walls)
        self._stands_for: dict[int, int] = {}  # the goal that was snapped to each cell
        self._expanded = 0
        self._failure: int = Ending.UNREACHABLE

    def solve(self, failure: Result | None = None) -> tuple[Result, Notes]:
        """Return the result, and the notes for its route.

        `failure` is the result of a search from the start to the goal, if one has been made.
        """
        terrain, query = self._terrain, self._query
        starts = self._snapper.stand_ins(query.start)
        label = query.rounds.label if query.rounds else 0
        ways = [_Way(cell, query.heading, label=label) for cell in starts]
        if query.overlay is not None and starts != [query.start]:
            stand_ins = CellSet(terrain, np.array(starts, np.uint32))
            query.overlay = freed_at(terrain, query.overlay, stand_ins)
        if failure is not None:
            self._expanded, self._failure = failure.expanded, failure.ending
            return self._stop_short(ways, members(query.targets))

        for stop in query.via:
            goal_sets = [CellSet(terrain, cell) for cell in self._snapper.stand_ins(stop)]
            onward = self._go(ways, goal_sets, goes_on=True)
            if not onward:
                is_cut_off = self._failure in (Ending.UNREACHABLE, Ending.GOAL_BLOCKED)
                result, notes = self._stop_short(ways, np.array([stop], np.uint32))
                return result, notes._replace(unreachable=(cell_in(terrain, stop),) * is_cut_off)
            ways = onward
        goals, self._stands_for = self._snapper.goals()
        if onward := self._go(ways, [goals]):
            return self._join(min(onward, key=_Way.rank), Ending.FOUND)
        return self._stop_short(ways, members(query.targets))

    def _stop_short(self, ways: list[_Way], targets: Indices) -> tuple[Result, Notes]:
        """The answer when the next stop, or the goal, cannot be reached."""
        wanted = self._query.closest and len(targets) and self._may_go_on()
        if wanted and (onward := self._go_near(ways, targets)):
            return self._join(min(onward, key=_Way.rank), Ending.PARTIAL)
        algorithm, version = self._query.algorithm, self._terrain.version
        return Result(self._failure, algorithm, self._expanded, version), Notes()

    def _may_go_on(self) -> bool:
        spent = self._expanded >= self._query.max_expanded and self._failure == Ending.LIMIT
        return not spent and self._failure != Ending.START_BLOCKED

    def _leg_from(self, way: _Way, goals: CellSet) -> Query:
        """The query for the next leg, with what is left of the limits."""
        leg = self._query.leg(way.cell, goals)
        leg.heading = way.heading
        if leg.rounds is not None:  # its labels count the rounds from the route's start
            leg.rounds = leg.rounds.resumed(way.label)
        else:  # rounding may leave a little too little of `max_cost` after some legs
            leg.max_cost = max(leg.max_cost * ROUNDING_ALLOWANCE - way.cost, 0)
        if leg.max_expanded != sys.maxsize:
            leg.max_expanded -= self._expanded
        leg.algorithm = choose_algorithm(self._terrain, leg)
        return leg

    def _go(self, ways: list[_Way], goal_sets: list[CellSet], goes_on: bool = False) -> list[_Way]:
        """The best way to each set of goals or, if turns cost and the route goes on from there,
        the best with each heading that may help."""
        best: dict[tuple[int, int], _Way] = {}
        failures = set()
        for way, goals in product(ways, goal_sets):
            query = self._leg_from(way, goals)
            for leg, heading in self._search(query, every_heading=goes_on and query.turn_cost > 0):
                if leg.ending != Ending.FOUND:
                    failures.add(leg.ending)
                    continue
                x, y = memoryview(leg.path).cast("i")[-2:]
                cell = y * self._terrain.width + x
                new = _Way(cell, heading, way.cost + leg.cost, way.steps + leg.steps, leg, way)
                if query.rounds is not None:
                    ends, label = query.rounds.count_along(self._terrain, query, leg)
                    new = new._replace(label=label, round_ends=[way.steps + end for end in ends])
                best[cell, heading] = min(best.get((cell, heading), new), new, key=_Way.rank)

        if Ending.LIMIT in failures:  # a route may still exist
            self._failure = Ending.LIMIT
            if not self._may_go_on():  # the search that was cut short might have been the best
                return []
        elif blocked := failures - {Ending.UNREACHABLE}:
            self._failure = blocked.pop()
        return list(best.values())

    def _search(self, query: Query, every_heading: bool) -> Iterator[tuple[Result, int]]:
        """Yield each result, with the heading at its end."""
        terrain = self._terrain
        if not every_heading or query.blocked_end(terrain):
            leg = solve(terrain, query)
            self._expanded += leg.expanded
            yield leg, ANY_HEADING
            return
        run, has_arrived = Run(terrain, query), False
        while (leg := run.finish(terrain)).ending == Ending.FOUND:
            has_arrived = True
            yield leg, run.heading
            run.resume(leg.cost + query.turn_cost)  # past this, it is better to arrive and turn
        self._expanded += leg.expanded
        if not has_arrived or self._expanded >= self._query.max_expanded:
            yield leg, ANY_HEADING

    def _go_near(self, ways: list[_Way], targets: Indices) -> list[_Way]:
        """Go to the cells that are nearest the targets, of those that can be reached."""
        terrain = self._terrain
        if self._query.max_cost == math.inf and len(ways) == 1:
            for ring in islice(self._rings(ways[0].cell, targets), _MAX_RINGS):
                before = self._expanded
                onward = self._go(ways, [ring])
                if onward or not self._may_go_on():
                    return onward
                if self._expanded - before > terrain.size // 8:  # a whole field is now cheaper
                    break

        reached = []
        for way in ways:
            query = self._leg_from(way, CellSet(terrain, NO_CELLS))
            query.requested = "auto"
            if query.max_cost == math.inf:  # then turns cannot put a cell out of reach
                query.turn_cost = 0
            tree = grow_tree(terrain, query)
            self._expanded, self._failure = self._expanded + tree.expanded, Ending[tree.ending.name]
            if not self._may_go_on():
                return []
            reached.append(cells_reached(terrain, query, tree))
        cells = np.concatenate(reached).astype(np.uint32)
        squares = squares_between(terrain, cells, targets)
        return self._go(ways, [CellSet(terrain, cells[squares == squares.min()])])

    def _rings(self, start: int, targets: Indices) -> Iterator[CellSet]:
        """Sets of equally near open cells, the nearest first, less those known to be cut off."""
        terrain, done = self._terrain, -1.0
        for radius in _NEARBY if len(targets) <= _MAX_TARGETS_FOR_RINGS else ():
            near = CellSet(terrain, in_range(terrain, targets, 2 * radius))
            cells = members(self._query.open_cells(terrain, near))
            squares = squares_between(terrain, cells, targets)
            for square in np.unique(squares[(squares > done) & (squares <= radius**2)]):
                ring = CellSet(terrain, cells[squares == square])
                if not Query(start, ring, "auto").refusal(terrain):
                    yield ring
            done = radius**2

    def _join(self, last: _Way, ending: Ending) -> tuple[Result, Notes]:
        """Join the legs that led to a way into one path."""
        history = last.history()
        legs = [way.leg for way in history if way.leg is not None]
        path, running_costs = legs[0].path, legs[0].running_costs
        if len(legs) > 1:
            path = b"".join([path, *(leg.path[_CELL_BYTES:] for leg in legs[1:])])
            with np.errstate(over="ignore"):  # making the route reports an overflow
                later = [
                    (before.cost + np.frombuffer(leg.running_costs)[1:]).tobytes()
                    for leg, before in zip(legs[1:], history[1:], strict=False)
                ]
            running_costs = b"".join([running_costs, *later])
        version = self._terrain.version
        result = Result(ending, legs[-1].algorithm, self._expanded, version, path, running_costs)

        asked, terrain = [self._query.start, *self._query.via], self._terrain
        pairs = list(zip(asked, [way.cell for way in history[:-1]], strict=False))
        if ending == Ending.FOUND and last.cell in self._stands_for:
            pairs.append((self._stands_for[last.cell], last.cell))
        snapped = {cell_in(terrain, a): cell_in(terrain, b) for a, b in pairs if a != b}
        stops = tuple(stop.steps for stop in history[1:-1])
        notes = notes_for(self._query.overlay)._replace(snapped=tuple(snapped.items()), stops=stops)
        if self._query.rounds is not None:
            notes = notes.with_rounds(
                [end for way in history for end in way.round_ends], last.steps
            )
        return result, notes
