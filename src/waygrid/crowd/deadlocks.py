"""Breaks the deadlocks that PIBT cannot, such as two groups that meet in a corridor with one bay.

PIBT looks one tick ahead, and its swap rule is for two units. So when a unit's state repeats, a
search plans for it and the units round it: A* if they are few, and otherwise LaCAM, a little in
each tick. They then follow that plan as a script, and other units make way. If those cannot, or an
edit spoils the script, it is dropped.

A plan is good only from where it began, so its units must stand still during the search. Some
deadlocks have no solution, and must not hold up passers-by. So two kinds of attempt take turns: a
brief one with all the units nearby, and an ever longer one that holds only those that are stalled.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from .._core.crowd import deadlocks
from .._core.crowd.guides import Guides
from .._core.crowd.lacam import Lacam
from .._core.crowd.live import LiveCrowd
from .._core.search.result import Ending
from .inputs import Cells, cells_of
from .orders import NOWHERE
from .routing import Router

_WINDOW_CELLS = 128
_HORIZON = 16  # steps of each route that A* plans
_LONG_HORIZON = 64  # and LaCAM
_SEARCH_BYTES = 128 * 2**20
_PATIENCE = 20  # ticks between two looks for stuck units, and that a script may stand still
# After each two failures, a unit's next attempt comes twice as late and may search twice as long.
_MOST_DOUBLINGS = 5

# Work is counted in moves of one unit by one tick, of which 4,000 take about a millisecond.
_INCOME = 100  # a tick, for the attempts that are made before a unit is stuck
_MOST_SAVED = 400_000
_MOST_FOR_A_STAR = 48_000
_OVERHEAD = 400  # for each unit of an attempt
_BRIEF_SEARCH, _LONG_SEARCH = 8_000, 256_000
_MOVES_PER_TICK = 8_000

ForcedMoves = list[tuple[int, int]]  # each a unit, and the only cell that it may take


@dataclass
class _Script:
    units: list[int]
    ticks: Iterator[ForcedMoves]
    is_searching: bool = False


class _Record(NamedTuple):
    """Of a unit that is stalled."""

    attempts: int = 0
    next_attempt: int = 0  # a tick


class DeadlockBreaker:
    """Units are those of the compiled crowd, and cells are indices."""

    def __init__(
        self, core: LiveCrowd, router: Router, is_slow: Callable[[int], bool], seed: int
    ) -> None:
        self._core, self._router, self._is_slow, self._seed = core, router, is_slow, seed
        self._scripts: list[_Script] = []
        self._records: dict[int, _Record] = {}
        self._savings = _MOST_SAVED

    @property
    def units_with_plans(self) -> list[int]:
        return [
            unit for script in self._scripts if not script.is_searching for unit in script.units
        ]

    def next_moves(self) -> ForcedMoves:
        """The moves that the scripts call for in this tick."""
        self._savings = min(self._savings + _INCOME, _MOST_SAVED)
        self._look_for_deadlock()
        moves: ForcedMoves = []
        for script in list(self._scripts):
            if (scripted := next(script.ticks, None)) is None:
                self._scripts.remove(script)
            else:
                moves += scripted
        return moves

    def drop_scripts(self, units: set[int]) -> None:
        """Drop the scripts that have any of these units."""
        if self._scripts:
            self._scripts = [script for script in self._scripts if units.isdisjoint(script.units)]

    def _look_for_deadlock(self) -> None:
        """A deadlock that is plain to see is planned for at once. Any other shows in the end, as a
        unit that is stuck. That may be no more than a jam, so such attempts are kept rare."""
        core, busy = self._core, {unit for script in self._scripts for unit in script.units}
        suspects = []
        if self._savings > 0 and (unit := deadlocks.find_deadlock(core, busy)) is not None:
            close = deadlocks.units_near(core, unit, deadlocks.CLOSE_CELLS)
            is_few = len(close) <= deadlocks.FEW_UNITS
            is_fresh = unit not in self._records and busy.isdisjoint(close)
            if is_few and is_fresh and self._plan_for_few(close):
                return
            if not is_few or deadlocks.setbacks_of(core, unit) >= _PATIENCE // 2:
                suspects.append(unit)
        if core.tick % _PATIENCE == 0:
            suspects += [unit for unit in deadlocks.stuck_units(core) if unit not in busy]
            self._records = {
                unit: it for unit, it in self._records.items() if deadlocks.setbacks_of(core, unit)
            }
        if suspects and not any(script.is_searching for script in self._scripts):
            due = (u for u in suspects if self._records.get(u, _Record()).next_attempt <= core.tick)
            if (unit := next(due, None)) is not None:
                self._plan_for_many(unit, busy)

    def _plan_for_many(self, unit: int, busy: set[int]) -> None:
        core, attempts = self._core, self._records.get(unit, _Record()).attempts
        doublings, is_brief = min(attempts // 2, _MOST_DOUBLINGS), attempts % 2 == 0
        nearby = deadlocks.units_near(core, unit, deadlocks.NEARBY_CELLS)
        stuck = {unit, *deadlocks.stuck_units(core)}
        units = [
            other
            for other in nearby
            if other not in busy and (is_brief or other in stuck or core.is_at_rest(other))
        ][: deadlocks.MOST_UNITS]
        for other in stuck.intersection(units):
            self._records[other] = _Record(attempts + 1, core.tick + (2 * _PATIENCE << doublings))
        if len(units) > 1:
            held = [(other, core.end_of(other)) for other in units if is_brief or other in stuck]
            work = _BRIEF_SEARCH if is_brief else _LONG_SEARCH << doublings
            self._savings = max(
                self._savings - _BRIEF_SEARCH - _OVERHEAD * len(units), -_BRIEF_SEARCH
            )
            script = _Script(units, iter(()), is_searching=True)
            script.ticks = self._search_then_follow(
                script, self._lacam_for(units, is_brief), work, held
            )
            self._scripts.append(script)

    def _plan_for_few(self, units: list[int]) -> bool:
        guides, starts = self._guides_for(units, _HORIZON)
        guides.window_cells = _WINDOW_CELLS
        # Units that are only passing through get by with less.
        are_near = all(len(self._core.guides.route_of(unit)) <= _HORIZON for unit in units)
        work = (_MOST_FOR_A_STAR if are_near else _MOST_FOR_A_STAR // 16) // len(units)
        rotates = not any(map(self._is_slow, units))
        plan, tried = deadlocks.shortest_plan(guides, starts, self._fixed(units), rotates, work)
        self._savings -= (tried + _OVERHEAD) * len(units)
        if plan is not None:
            self._scripts.append(_Script(units, self._follow(units, plan)))
        return plan is not None

    def _lacam_for(self, units: list[int], is_brief: bool) -> Lacam:
        guides, starts = self._guides_for(units, _LONG_HORIZON)
        if not is_brief:
            guides.window_cells = _WINDOW_CELLS
        ranking, rotates = np.arange(len(units), dtype=np.int32), not any(map(self._is_slow, units))
        lacam = Lacam(guides, starts, ranking, self._seed + self._core.tick, _SEARCH_BYTES, rotates)
        for index in self._fixed(units):
            lacam.fix(index)
        return lacam

    def _fixed(self, units: list[int]) -> set[int]:
        """The indices of those that must not be moved: a unit that is followed is one, at rest."""
        core = self._core
        leaders = {core.leader_of(unit) for unit in units}
        return {
            index
            for index, unit in enumerate(units)
            if core.is_fixed(unit) or (unit in leaders and core.is_at_rest(unit))
        }

    def _guides_for(self, units: list[int], horizon: int) -> tuple[Guides, Cells]:
        """Steer each unit to its place or, if it is far or has none, to a cell on its way."""
        core, fixed = self._core, self._fixed(units)
        layers = [self._router.groups[unit].layer for unit in units]
        starts = np.array([core.end_of(unit) for unit in units], np.int32)
        guides, distinct = Guides(layers[0].terrain, starts, 0), list(dict.fromkeys(layers))
        for number, layer in enumerate(distinct):
            guides.set_layer(number, layer.terrain, layer.size, layer.scale)
        routes = [
            [int(starts[index])] if index in fixed else self._route_of(unit)
            for index, unit in enumerate(units)
        ]
        taken: set[int] = set()
        for index in sorted(range(len(units)), key=lambda i: (i not in fixed, len(routes[i]))):
            route, layer = routes[index], layers[index]
            first = min(horizon, len(route) - 1)
            choices = (*range(first, len(route)), *range(first - 1, -1, -1))
            end = next((i for i in choices if taken.isdisjoint(layer.body(route[i]))), 0)
            taken.update(layer.body(route[end]))
            guides.put_on_layer(index, distinct.index(layer))
            guides.set_route(index, np.array(route[: end + 1], np.int32))
        return guides, starts

    def _route_of(self, unit: int) -> list[int]:
        core, group = self._core, self._router.groups[unit]
        route = core.guides.route_of(unit)
        if not route and unit in group.members:
            place = core.place_of(unit)
            found = self._router.search(unit, group.zone if place == NOWHERE else place)
            route = cells_of(found, group.layer.terrain).tolist()
        return route or [core.end_of(unit)]

    def _search_then_follow(
        self, script: _Script, lacam: Lacam, work: int, held: ForcedMoves
    ) -> Iterator[ForcedMoves]:
        for _ in range(math.ceil(work / _MOVES_PER_TICK)):
            if lacam.advance(_MOVES_PER_TICK // len(script.units)) != Ending.RUNNING:
                break
            yield held
        plan, script.is_searching = lacam.configurations(), False
        del lacam  # it holds the map, which the next edit would have to copy
        yield from self._follow(script.units, plan)

    def _follow(self, units: list[int], plan: bytes) -> Iterator[ForcedMoves]:
        """Slow and delayed units fall behind, so all finish one tick of the plan before the next.
        A unit whose part is over goes its own way."""
        core, rows = self._core, np.frombuffer(plan, np.int32).reshape(-1, len(units))
        if not len(rows):
            return
        is_over = np.logical_and.accumulate(rows[::-1] == rows[-1])[::-1]
        goes_on = rows[-1] != [core.place_of(unit) for unit in units]
        is_scripted = ~(np.vstack([is_over[0], is_over[:-1]]) & goes_on)
        for row, mask in zip(rows.tolist(), is_scripted.tolist(), strict=True):
            scripted, wanted, idle = list(compress(units, mask)), list(compress(row, mask)), 0
            while (cells := list(map(core.cell_of, scripted))) != wanted:
                if idle > (_PATIENCE if core.steps_may_lag else 0):
                    return
                is_stepping = core.steps_may_lag and cells != list(map(core.end_of, scripted))
                idle = 0 if is_stepping else idle + 1
                yield list(zip(scripted, wanted, strict=True))
