"""Gives units places of their own to rest in: on their goals or, if those are taken, near them.

A unit that has its goal to itself has that as its place from the start. Any other heads for the
goal, and is given the best place that is left when it comes near, so the first to get there takes
the goal. Which unit of a group has which place hardly matters, since they exchange places when one
is in another's way: see _core/crowd/live.pyx. So this module knows only which places are a group's.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.live import LiveCrowd
from .._core.map.cell_set import CellSet
from .inputs import Cells
from .orders import NOWHERE, Group


class Places:
    """No two places overlap. Units are those of the compiled crowd, and cells are indices."""

    def __init__(self, core: LiveCrowd, cell_count: int) -> None:
        self._core = core
        self._holders = np.zeros(cell_count, np.int32)  # the number of a group, or 0
        self._wanted = np.zeros(cell_count, np.int32)  # by how many groups, as their very goal
        self._groups: dict[int, Group] = {}  # by number
        self._kept_out: dict[Group, None] = {}  # other groups have had cells of their zones
        self.changed: dict[Group, None] = {}  # whose places have to be looked at again

    def take(self, unit: int, group: Group, place: int) -> None:
        self._core.set_place(unit, place, group.order.hold or group.is_queue)
        group.places.add(place)
        for cell in group.layer.body(place):
            self._holders[cell] = group.number

    def release(self, unit: int, group: Group) -> None:
        """This drops the unit's route too."""
        if (place := self._core.place_of(unit)) != NOWHERE:
            group.places.remove(place)
            for cell in group.layer.body(place):
                self._holders[cell] = 0
        self._core.set_place(unit, NOWHERE, group.order.hold)

    def leave(self, unit: int, group: Group) -> None:
        """Release a unit's place for good, so that another group may have it."""
        place = self._core.place_of(unit)
        self.release(unit, group)
        self.changed[group] = None
        for other in self._kept_out if place != NOWHERE else ():
            if other.near is not None and any(c in other.near for c in group.layer.body(place)):
                self.changed[other] = None

    def note_edit(self, cells: Cells | None) -> None:
        """Take note that the steps of these cells, or of any, have changed."""
        if cells is None:
            self.changed.update(dict.fromkeys(self._groups.values()))
        else:
            self._note_holders(self._holders[cells].tolist())
            self.changed.update((group, None) for group in self._kept_out if not group.has_room)

    def update_wants(self) -> None:
        """Reserve the goals of the changed groups, and give up those that no unit is bound for."""
        for group in list(self.changed):
            if not group.members:
                for cell in group.wanted:
                    self._wanted[cell] -= 1
                group.wanted, group.near = [], None
                self._groups.pop(group.number, None)
                self._kept_out.pop(group, None)
                del self.changed[group]
            elif group.number not in self._groups:
                self._groups[group.number] = group
                self._want_goal(group)

    def _want_goal(self, group: Group) -> None:
        if group.order.is_one_cell:
            group.wanted = group.layer.body(group.order.goal)
        elif group.is_queue:
            group.wanted = np.unique(group.layer.bodies(group.zone)).tolist()
        for cell in group.wanted:
            self._wanted[cell] += 1
        self._note_holders([int(self._holders[cell]) for cell in group.wanted])

    def _note_holders(self, numbers: Iterable[int]) -> None:
        self.changed.update((self._groups[n], None) for n in numbers if n in self._groups)

    def is_alone(self, group: Group) -> bool:
        """Whether the group is one unit, whose goal is a cell to which it has the best right."""
        if len(group.members) > 1 or not group.order.is_one_cell:
            return False
        return group.order.hold or all(
            self._wanted[cell] == 1 and self._holders[cell] in (0, group.number)
            for cell in group.wanted
        )

    def review(self, group: Group) -> list[int]:
        """Work out a group's best cells. Take its place from each unit that is not yet there, or
        could now have a better one. Returns those units."""
        core, unsettled, settled = self._core, [], {}
        for unit in sorted(group.members):
            if (place := core.place_of(unit)) == core.end_of(unit):
                settled[place] = unit
            elif place != NOWHERE:
                unsettled.append(unit)
                self.release(unit, group)
        self._kept_out.pop(group, None)
        self.rank_cells(group)
        if self.is_kept_out(group):
            self._kept_out[group] = None

        is_own = np.isin(group.ranked, list(settled)) & self._is_allowed(group)
        places, steps = group.ranked[is_own][::-1], group.steps[is_own][::-1]
        vacant = group.steps[self._is_vacant(group)][: len(places)]
        kept = places[np.count_nonzero(vacant < steps[: len(vacant)]) :]
        for place in sorted(settled.keys() - kept.tolist()):
            unsettled.append(settled[place])
            self.release(settled[place], group)
        return unsettled

    def rank_cells(self, group: Group) -> None:
        """Find enough cells for all of a group's units, and so where each is to ask for one."""
        layer, unit = group.layer, next(iter(group.members))
        needed = enough = 0 if group.is_queue else len(group.members) * layer.size**2
        while True:
            rings = self._core.guides.rings_round(unit, group.zone, enough)
            group.ranked, group.steps = (np.frombuffer(part, np.int32) for part in rings)
            is_own = self._holders[group.ranked] == group.number
            usable = np.flatnonzero(self._is_vacant(group) | is_own)
            has_margin = len(usable) >= needed > 0 and (
                group.steps[usable[needed - 1]] + 2 <= group.steps[-1]
            )
            if has_margin or not needed or len(group.ranked) < enough:
                break
            enough = max(2 * enough, len(group.ranked))
        if group.is_queue:
            is_station = group.steps == 0
            group.ranked, group.steps = group.ranked[is_station], group.steps[is_station]
        group.near, group.has_room = CellSet(layer.terrain, group.ranked.view(np.uint32)), True

    def choices(self, group: Group) -> Iterator[Cells]:
        """The cells that a unit could take, in sets of equally good ones, the best first."""
        is_vacant = self._is_vacant(group)
        cells, steps = group.ranked[is_vacant], group.steps[is_vacant]
        if not group.is_queue and (not len(steps) or (steps[0] and self.is_kept_out(group))):
            self._kept_out[group] = None
        # Outside the zone, the first set has only as many cells as the group still needs, so that
        # it fills the same cells whichever way its units come. Later sets are whole rings.
        needed = max(len(group.members) - len(group.places), 1) * group.layer.size**2
        while len(cells):
            count = int(np.searchsorted(steps, steps[0], "right"))
            count = min(count, needed) if steps[0] else count
            yield cells[:count]
            cells, steps, needed = cells[count:], steps[count:], len(cells)

    def is_kept_out(self, group: Group) -> bool:
        """Whether another group has some of this one's zone."""
        if group.is_queue:
            return False
        zone, own = group.ranked[group.steps == 0], group.number
        is_held = group.layer.covers(zone, self._holders, lambda it: (it > 0) & (it != own))
        return bool(is_held.any())

    def vacant(self, group: Group) -> Cells:
        return group.ranked[self._is_vacant(group)]

    def vacant_in_zone(self, group: Group) -> Cells:
        in_zone = group.ranked[: np.searchsorted(group.steps, 1)]
        return in_zone[self._is_vacant(group, len(in_zone))]

    def _is_vacant(self, group: Group, count: int | None = None) -> NDArray[np.bool_]:
        """A mask of the first so many of the ranked cells."""
        is_held = group.layer.covers(group.ranked[:count], self._holders)
        return ~is_held & self._is_allowed(group, count)

    def _is_allowed(self, group: Group, count: int | None = None) -> NDArray[np.bool_]:
        """Nobody gathers on a unit's goal, but all who have that goal have a right to it."""
        is_wanted = group.layer.covers(group.ranked[:count], self._wanted)
        allowed: NDArray[np.bool_] = ~is_wanted | (group.steps[:count] == 0) & bool(group.wanted)
        if group.off_limits is not None:
            allowed &= ~np.isin(group.ranked[:count], group.off_limits)
        return allowed
