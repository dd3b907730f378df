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

_MOST_UNITS = 24
_NEARBY_CELLS = 512
_CLOSE_CELLS = 48  # for A*
_WINDOW_CELLS = 128  # likewise
_HORIZON = 16  # steps of each route that A* plans
_LONG_HORIZON = 64  # and LaCAM
_SEARCH_BYTES = 128 * 2**20
_PATIENCE = 16  # ticks between two attempts at first, and for which a script may stand still
# After each two failures, a unit's next attempt comes twice as late and may search twice as long.
_MOST_DOUBLINGS = 5

# Work is counted in moves of one unit by one tick, of which 4,000 take about a millisecond.
_INCOME = 100  # a tick, for the attempts that are made before a unit is stuck
_MOST_SAVED = 400_000
_MOST_FOR_A_STAR = 100_000
_OVERHEAD = 400  # for each unit of an attempt
_BRIEF_SEARCH, _LONG_SEARCH = 8_000, 500_000
_MOVES_PER_TICK = 8_000

Moves = list[tuple[int, int]]  # each a unit, and the only cell that it may take


@dataclass
class _Script:
    units: list[int]
    ticks: Iterator[Moves]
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
        return [unit for script in self._scripts if not script.is_searching for unit in script.units]

    def next_moves(self) -> Moves:
        """The moves that the scripts call for in this tick."""
        self._savings = min(self._savings + _INCOME, _MOST_SAVED)
        busy = {unit for script in self._scripts for unit in script.units}
        if (unit := deadlocks.find_deadlock(self._core, busy, self._savings > 0)) is not None:
            self._attempt(unit, busy)
        moves: Moves = []
        for script in list(self._scripts):
            if (scripted := next(script.ticks, None)) is None:
                self._scripts.remove(script)
            else:
                moves += scripted
        return moves

    def drop_scripts(self, units: set[int]) -> None:
        """Drop the scripts that have any of these units."""
        self._scripts = [script for script in self._scripts if units.isdisjoint(script.units)]

    def _attempt(self, unit: int, busy: set[int]) -> None:
        core = self._core
        self._records = {u: it for u, it in self._records.items() if deadlocks.is_stalled(core, u)}
        attempts, due = self._records.get(unit, _Record())
        if core.tick < due:
            return
        doublings, is_brief = min(attempts // 2, _MOST_DOUBLINGS), attempts % 2 == 0
        units = deadlocks.units_near(core, unit, _CLOSE_CELLS)
        if attempts == 0 and len(units) <= deadlocks.FEW_UNITS and busy.isdisjoint(units):
            if self._plan_for_few(units):
                return
        if not is_brief and any(script.is_searching for script in self._scripts):
            return

        nearby = [u for u in deadlocks.units_near(core, unit, _NEARBY_CELLS) if u not in busy]
        stalled = {u for u in nearby if deadlocks.is_stalled(core, u)}
        units = [u for u in nearby if is_brief or u in stalled or core.is_at_rest(u)][:_MOST_UNITS]
        for other in stalled.intersection(units):
            self._records[other] = _Record(attempts + 1, core.tick + (_PATIENCE << doublings))
        if len(units) > 1:
            held = [(u, core.end_of(u)) for u in units if is_brief or u in stalled]
            work = _BRIEF_SEARCH if is_brief else _LONG_SEARCH << doublings
            self._savings -= _BRIEF_SEARCH + _OVERHEAD * len(units)
            script = _Script(units, iter(()), is_searching=True)
            script.ticks = self._search_then_follow(script, self._lacam_for(units), work, held)
            self._scripts.append(script)

    def _plan_for_few(self, units: list[int]) -> bool:
        guides, starts = self._guides_for(units, _HORIZON)
        guides.window_cells = _WINDOW_CELLS
        work = min(max(self._savings, _BRIEF_SEARCH), _MOST_FOR_A_STAR) // len(units)
        rotates = not any(map(self._is_slow, units))
        plan, tried = deadlocks.shortest_plan(guides, starts, self._fixed(units), rotates, work)
        self._savings -= (tried + _OVERHEAD) * len(units)
        if plan is not None:
            self._scripts.append(_Script(units, self._follow(units, plan)))
        return plan is not None

    def _lacam_for(self, units: list[int]) -> Lacam:
        guides, starts = self._guides_for(units, _LONG_HORIZON)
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
            route = cells_of(found, group.layer.width).tolist()
        return route or [core.end_of(unit)]

    def _search_then_follow(
        self, script: _Script, lacam: Lacam, work: int, held: Moves
    ) -> Iterator[Moves]:
        for _ in range(math.ceil(work / _MOVES_PER_TICK)):
            if lacam.advance(_MOVES_PER_TICK // len(script.units)) != Ending.RUNNING:
                break
            yield held
        plan, script.is_searching = lacam.configurations(), False
        del lacam  # it holds the map, which the next edit would have to copy
        yield from self._follow(script.units, plan)

    def _follow(self, units: list[int], plan: bytes) -> Iterator[Moves]:
        """Slow and delayed units fall behind, so all finish one tick of the plan before the next."""
        core = self._core
        for row in np.frombuffer(plan, np.int32).reshape(-1, len(units)).tolist():
            moves, idle = list(zip(units, row, strict=True)), 0
            while any(core.cell_of(unit) != cell for unit, cell in moves):
                idle = 0 if any(core.cell_of(u) != core.end_of(u) for u in units) else idle + 1
                if idle > _PATIENCE:
                    return
                yield moves
