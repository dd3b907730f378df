"""The action dependency graph of a plan: which steps have to be taken before which.

A unit may enter a cell once the unit that the plan has there before it has left. Whatever the
delays, that keeps units apart, and rules out swaps and deadlocks. Diagonal steps through one corner
keep their order too, or a delay could make two of them cross.

    Hönig, Kiesel, Tinka, Durham and Ayanian, "Persistent and Robust Execution of MAPF Schedules in
    Warehouses", 2019.

The paper forbids rotations, which are cycles in the graph. Here a unit may enter a cell as it is
left, so the steps of a cycle are taken together.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from .footprints import Geometry, Numbers, ranges
from .inputs import Cells


class Dependencies:
    """The graph of a plan of `[tick, unit]` cells.

    A visit is a unit's stay on one cell, and also stands for the step that begins it. Visits are
    numbered unit by unit, so each unit goes through a range of them, from `first` to `last`.
    """

    def __init__(self, plan: Cells, sizes: Numbers, geometry: Geometry, following: bool) -> None:
        is_new = np.ones(plan.shape, np.bool_)
        is_new[1:] = plan[1:] != plan[:-1]
        units, ticks = np.nonzero(is_new.T)
        self.cells: Cells = plan[ticks, units]
        self.first = np.flatnonzero(ticks == 0)
        self.last = self.first + is_new.sum(axis=0) - 1

        visits, covered = geometry.under(self.cells, sizes[units])
        earlier, later = _in_turn(visits, covered, ticks)
        earlier += 1  # a visit ends as the unit's next begins
        kept = earlier != later  # a body steps onto its own cells
        earlier, later = earlier[kept], later[kept]
        may_coincide = np.full(len(later), following)

        is_step = ticks[visits] > 0
        steps = visits[is_step]
        _, left = geometry.under(self.cells[np.flatnonzero(ticks) - 1], sizes[units[ticks > 0]])
        if corners := list(geometry.corners(left, covered[is_step])):
            passing, corner = map(np.concatenate, zip(*corners, strict=True))
            before, after = _in_turn(steps[passing], corner, ticks)
            kept = ticks[before] < ticks[after]  # on a tiny wrapped map a step can meet itself
            earlier, later = np.append(earlier, before[kept]), np.append(later, after[kept])
            may_coincide = np.append(may_coincide, np.zeros(kept.sum(), np.bool_))

        # The edges, in order of the step that waits.
        order = np.argsort(later)
        self._awaited, self._may_coincide = earlier[order].astype(np.int32), may_coincide[order]
        self._edge_starts = np.append(0, np.bincount(later, minlength=len(units)).cumsum())
        self._units = units.astype(np.int32)

    def advanced(self, visits: Numbers, delayed: NDArray[np.bool_]) -> Numbers:
        """Each unit's visit a tick later, when all have stepped that may and are not delayed."""
        waits = delayed | (visits == self.last)
        units = np.flatnonzero(~waits)
        firsts = self._edge_starts[visits[units] + 1]
        owners, edges = ranges(firsts, self._edge_starts[visits[units] + 2] - firsts)
        followers, leaders = units[owners], self._units[self._awaited[edges]]
        steps_to_go = self._awaited[edges] - visits[leaders]
        waits[followers[steps_to_go > self._may_coincide[edges]]] = True
        in_train = (steps_to_go == 1) & ~waits[followers]
        waits[_held_up(leaders[in_train], followers[in_train], waits)] = True
        return np.where(waits, visits, visits + 1)


def _in_turn(visits: Numbers, places: Numbers, ticks: Numbers) -> tuple[Numbers, Numbers]:
    """Each two visits that use a place one after the other: the earlier, and the later."""
    order = np.argsort(places * (ticks.max(initial=0) + 1) + ticks[visits])
    visits, is_same = visits[order], np.diff(places[order]) == 0
    return visits[:-1][is_same], visits[1:][is_same]


def _held_up(leaders: Numbers, followers: Numbers, waits: NDArray[np.bool_]) -> list[int]:
    """The units that follow one that waits, however far behind."""
    held: list[int] = followers[waits[leaders]].tolist()
    behind = defaultdict(list)
    for leader, follower in zip(leaders.tolist(), followers.tolist(), strict=True) if held else ():
        behind[leader].append(follower)
    for unit in held:  # which grows
        held += behind.pop(unit, ())
    return held
