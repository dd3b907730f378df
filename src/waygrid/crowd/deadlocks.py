"""Breaks the deadlocks that PIBT cannot, such as two groups that meet in a corridor with one bay.

PIBT looks one tick ahead, and its swap rule is for two units. So when a unit has long got no nearer
to its place, LaCAM plans for it and the units round it, a little in each tick. They then follow
that plan as a script, and other units make way. If those cannot, or an edit spoils the script, it
is dropped.

A plan is good only from where it began, so its units must stand still during the search. Some
deadlocks have no solution, and must not hold up passers-by. So two kinds of attempt take turns: a
brief one with all the units nearby, and an ever longer one that holds only those that are stuck.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._core.crowd.guides import Guides
from .._core.crowd.lacam import Lacam
from .._core.crowd.live import LiveCrowd
from .._core.map.terrain import Terrain
from .._core.search.result import Ending

_PATIENCE = 40  # ticks with no progress, and at first between attempts
_MOST_UNITS = 24
_NEARBY_CELLS = 512
_MOVES_PER_TICK = 4000  # of one unit by one tick, in the search: about a millisecond
_SEARCH_BYTES = 32 * 2**20
_BRIEF_SEARCH, _LONG_SEARCH = 2, 32  # ticks
# After each two failures, a unit's next attempt comes twice as late and may search twice as long.
_MOST_DOUBLINGS = 4

Moves = list[tuple[int, int]]  # each a unit, and the cell in which it must be after the tick


class _Script(NamedTuple):
    units: list[int]
    ticks: Iterator[Moves]


class _Record(NamedTuple):
    """Of a unit that is stuck."""

    attempts: int = 0
    next_attempt: int = 0  # a tick


class DeadlockBreaker:
    """Units are those of the compiled crowd, and cells are indices."""

    def __init__(self, core: LiveCrowd, seed: int) -> None:
        self._core, self._seed = core, seed
        self._scripts: list[_Script] = []
        self._records: dict[int, _Record] = {}
        self._is_searching = False  # for the last of the scripts
        self._tick = 0

    def next_moves(self, terrain: Terrain) -> Moves:
        """The moves that the scripts call for in this tick."""
        self._tick += 1
        if self._tick % (_PATIENCE // 2) == 0 and not self._is_searching:
            self._look_for_deadlock(terrain)
        moves: Moves = []
        for script in list(self._scripts):
            if (scripted := next(script.ticks, None)) is None:
                self._scripts.remove(script)
            else:
                moves += scripted
        return moves

    def drop_scripts(self, units: set[int] | None = None) -> None:
        """Drop the scripts that have any of these units, or all."""
        for script in list(self._scripts):
            if units is None or not units.isdisjoint(script.units):
                self._is_searching &= script is not self._scripts[-1]
                self._scripts.remove(script)

    def _look_for_deadlock(self, terrain: Terrain) -> None:
        core, busy = self._core, {unit for script in self._scripts for unit in script.units}
        self._records = stuck = {
            unit: self._records.get(unit, _Record()) for unit in core.stalled_units(_PATIENCE)
        }
        due = [u for u in stuck if u not in busy and stuck[u].next_attempt <= self._tick]
        if not due:
            return
        attempts = stuck[due[0]].attempts
        doublings, is_brief = min(attempts // 2, _MOST_DOUBLINGS), attempts % 2 == 0
        nearby = core.units_with_routes(core.guides.cells_near(0, core.cell_of(due[0]), _NEARBY_CELLS))
        units = [
            unit
            for unit in nearby
            if unit not in busy
            and (is_brief or unit in stuck or core.cell_of(unit) == core.place_of(unit))
        ][:_MOST_UNITS]
        for unit in stuck.keys() & {due[0], *units}:
            stuck[unit] = _Record(attempts + 1, self._tick + (_PATIENCE << doublings))
        if len(units) > 1:
            held = [(unit, core.cell_of(unit)) for unit in units if is_brief or unit in stuck]
            ticks = _BRIEF_SEARCH if is_brief else _LONG_SEARCH << doublings
            script = self._search_then_follow(self._search_for(terrain, units), ticks, units, held)
            self._scripts.append(_Script(units, script))
            self._is_searching = True

    def _search_for(self, terrain: Terrain, units: list[int]) -> Lacam:
        core = self._core
        cells = np.array([core.cell_of(unit) for unit in units], np.int32)
        guides = Guides(terrain, cells, core.scale)
        for index, unit in enumerate(units):
            guides.set_route(index, np.array(core.guides.route_of(unit), np.int32))
        ranking = np.arange(len(units), dtype=np.int32)
        return Lacam(guides, cells, ranking, self._seed + self._tick, _SEARCH_BYTES)

    def _search_then_follow(
        self, lacam: Lacam, ticks: int, units: list[int], held: Moves
    ) -> Iterator[Moves]:
        for _ in range(ticks):
            if lacam.advance(_MOVES_PER_TICK // len(units)) != Ending.RUNNING:
                break
            yield held
        plan = np.frombuffer(lacam.configurations(), np.int32).reshape(-1, len(units))
        del lacam  # it holds the map, which the next edit would have to copy
        self._is_searching = False
        for row in plan[1:]:
            yield list(zip(units, row.tolist(), strict=True))
