"""Gives each unit a place of its own to rest in: its goal or, if others share that, a cell near it.

Which unit of a group has which place hardly matters, since they exchange places when one is in
another's way: see _core/crowd/live.pyx. So this module knows only which places are a group's.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

from .._core.crowd.live import LiveCrowd
from .._inputs.cells import cell_at

NO_PLACE = -1


class Groups:
    """The units that are on their way to each goal, or are there. Cells are indices."""

    def __init__(self, core: LiveCrowd, width: int) -> None:
        self._core, self._width = core, width
        self.members: defaultdict[int, set[int]] = defaultdict(set)  # by goal
        self._places: dict[int, list[int]] = {}  # by goal
        self._holders: dict[int, int] = {}  # the goal to whose group each place belongs
        self.changed: set[int] = set()  # the goals whose places have to be chosen again

    def join(self, unit: int, goal: int) -> None:
        self.members[goal].add(unit)
        self.changed.add(goal)
        self.note_edit([goal])  # another group may be resting there

    def leave(self, unit: int, goal: int) -> None:
        if unit in self.members.get(goal, ()):
            self.members[goal].remove(unit)
            self.changed.add(goal)

    def note_edit(self, cells: Iterable[int] | None) -> None:
        """Take note that the steps of these cells, or of any, have changed."""
        holders = self._holders
        if cells is None:
            self.changed.update(self._places)
        else:
            self.changed.update(holders[cell] for cell in cells if cell in holders)

    def release_changed(self) -> list[int]:
        """Free the places of the groups that have changed, and return the goals that need more."""
        changed, self.changed = sorted(self.changed), set()
        for goal in changed:
            for place in self._places.pop(goal, ()):
                del self._holders[place]
            if not self.members[goal]:
                del self.members[goal]
        return [goal for goal in changed if goal in self.members]

    def free_places(self, goal: int) -> list[int]:
        """The nearest cells that no other group has: one for each member, if there are enough."""
        needed = enough = len(self.members[goal])
        if needed <= 1:
            return [goal][:needed]
        while True:
            near = self._core.guides.cells_near(0, goal, enough)
            free = [goal, *(c for c in near if c not in self._holders and c not in self.members)]
            if len(free) >= needed or len(near) < enough:
                return free[:needed]
            enough *= 2

    def assign(self, goal: int, places: list[int]) -> tuple[list[int], list[int]]:
        """Give these places to a goal's group. A unit keeps its own if that is among them.

        Returns the units that have a new place, and those for which there is none.
        """
        core, width = self._core, self._width
        self._places[goal] = places
        self._holders.update(dict.fromkeys(places, goal))
        vacant, unplaced = dict.fromkeys(places), []
        for unit in sorted(self.members[goal]):
            if core.place_of(unit) in vacant:
                del vacant[core.place_of(unit)]
            else:
                unplaced.append(unit)
        # Those that will come first go furthest in.
        target = cell_at(goal, width)
        unplaced.sort(key=lambda unit: math.dist(cell_at(core.cell_of(unit), width), target))
        for unit, place in zip(unplaced, vacant, strict=False):
            core.send(unit, goal, place)
        return unplaced[: len(vacant)], unplaced[len(vacant) :]
