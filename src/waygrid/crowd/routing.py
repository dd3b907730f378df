"""Keeps a route for each unit of a live crowd, through new goals and edits to the map.

A unit whose route is broken gets a repair or a new route at once, so it never walks towards a shut
door. One whose route may merely be no longer the best waits its turn: each tick spends a limited
amount of search on those. That is counted in nodes and not in seconds, so a crowd is repeatable.
"""

from collections import defaultdict

import numpy as np

from .._core.crowd.distances import typical_scale
from .._core.crowd.live import LiveCrowd
from .._core.graph.flood import in_range
from .._core.map.cell_set import CellSet
from .._core.map.neighborhoods import Walls, kind_of_walls
from .._core.map.terrain import Terrain
from .._inputs.cells import cell_at
from ..grid import Grid
from ..route import Route
from .gathering import NO_PLACE, Groups
from .inputs import Cells, cells_of, terrain_of

# The budget for searches that could wait, in nodes expanded. What quiet ticks do not spend is
# saved, so that the crowd soon makes use of a door that opens now and then.
_INCOME = 1500  # a tick
_MOST_SAVED = 200 * _INCOME
_MOST_SPENT = 4 * _INCOME  # in one tick
_OVERHEAD = 100  # what a search costs besides its nodes
_FAILURES_BEFORE_LABELLING = 3  # in one tick

_DENSE = Walls.DENSE.value  # looking up an enum's member is slow


class Router:
    """Units are those of the compiled crowd, and cells are indices."""

    def __init__(self, grid: Grid, core: LiveCrowd) -> None:
        self._grid, self._core, self._width = grid, core, grid.width
        self._groups = Groups(core, grid.width)
        self._savings = _MOST_SPENT
        self._budget = self._retry_budget = self._failures = 0  # in this tick
        self.goals: dict[int, int] = {}
        self.cut_off: set[int] = set()

        # Queues of units, as dicts, which keep their order and hold each unit once.
        self._unrouted: dict[int, None] = {}
        self._to_retry: dict[int, None] = {}  # cut off, but a way may have opened
        self._stale: dict[int, None] = {}

    @property
    def goals_are_shared(self) -> bool:
        return len(self._groups.members) < len(self.goals) - len(self.cut_off)

    def send(self, unit: int, goal: int) -> None:
        if self.goals.get(unit) != goal:
            self.forget(unit)
            self.goals[unit] = goal
            self._core.send(unit, goal, NO_PLACE)
            self._groups.join(unit, goal)

    def forget(self, unit: int) -> None:
        if unit in self.goals:
            self._groups.leave(unit, self.goals.pop(unit))
            self.cut_off.discard(unit)
            for queue in (self._unrouted, self._to_retry, self._stale):
                queue.pop(unit, None)

    def update(self) -> set[int]:
        """Get ready for a tick, so that each unit has a legal route or is cut off. Returns the
        units whose way has changed, because of a new place or an edit."""
        diverted: set[int] = set()
        self._savings = min(self._savings + _INCOME, _MOST_SAVED)
        self._budget = allowed = min(self._savings, _MOST_SPENT)
        self._retry_budget, self._failures = min(self._retry_budget, 0) + _INCOME, 0
        for unit in self._core.lost:
            if unit in self.goals and self._core.place_of(unit) != NO_PLACE:
                self._unrouted[unit] = None
        self._retry_cut_off()
        while self._groups.changed or self._unrouted:
            self._choose_places()
            diverted.update(self._unrouted)
            self._route_unrouted()
        self._refresh_stale()
        self._savings -= allowed - self._budget
        return diverted

    def follow_edits(self, terrain: Terrain, before: dict[int, float] | None) -> None:
        """Take in what `Follower.catch_up` gave. The next `update` finds any new routes."""
        if before is None:
            touched, cheaper, scale = None, True, typical_scale(terrain)
        else:
            touched, scale = self._cells_with_steps_over(terrain, list(before)), 0
            cheaper = any(terrain.cost_at(cell) < old for cell, old in before.items())
        broken, heavier = self._core.follow_edits(touched, scale)

        self._groups.note_edit(None if touched is None else touched.tolist())
        self._groups.changed.update(self.goals[unit] for unit in broken)
        self._unrouted.update(dict.fromkeys(broken))
        if heavier:
            self._stale = dict.fromkeys(heavier) | self._stale
        if cheaper:
            self._stale.update(dict.fromkeys(self.goals))
            self._to_retry.update(dict.fromkeys(self._core.may_reach_goal(sorted(self.cut_off))))

    def _cells_with_steps_over(self, terrain: Terrain, cells: list[int]) -> CellSet:
        """The cells from which a step may enter or pass one of these. A link is not a step of
        that kind, but a route that takes one has both its ends."""
        steps = self._grid.moves.steps
        is_local = self._grid.moves.jump or not steps
        reach = 1 if is_local else max(abs(int(part)) for *offset, _ in steps for part in offset)
        return in_range(terrain, CellSet(terrain, np.array(cells, np.uint32)), reach)

    def _retry_cut_off(self) -> None:
        """Only failures are charged, so when a door opens all the units behind it set off."""
        while self._to_retry and self._retry_budget > 0:
            unit = next(iter(self._to_retry))
            del self._to_retry[unit]
            route = self._search(unit, self.goals[unit])
            if route:
                self.cut_off.remove(unit)
                self._groups.join(unit, self.goals[unit])
            else:
                self._retry_budget -= route.expanded + _OVERHEAD

    def _choose_places(self) -> None:
        groups = self._groups
        for goal in groups.release_changed():
            places = groups.free_places(goal)
            if len(places) < len(groups.members[goal]):  # first come those that can get there
                for unit in sorted(groups.members[goal]):
                    if not self._search(unit, goal):
                        self._give_up(unit)
                places = places[: len(groups.members[goal])]
            moved, left_over = groups.assign(goal, places)
            self._unrouted.update(dict.fromkeys(moved))
            for unit in left_over:
                self._give_up(unit)

    def _route_unrouted(self) -> None:
        by_goal = defaultdict(list)
        for unit in self._unrouted:
            by_goal[self.goals[unit]].append(unit)
        for goal, units in by_goal.items():
            expanded = 0
            while units and expanded <= terrain_of(self._grid).open_count:
                expanded += self._route(units.pop()).expanded
            if units:  # the searches have cost as much as a field, which serves all the rest
                self._route_by_field(goal, units)
        self._unrouted.clear()

    def _route(self, unit: int) -> Route:
        route = self._search(unit, self._core.place_of(unit))
        self._follow(unit, cells_of(route, self._width))
        return route

    def _route_by_field(self, goal: int, units: list[int]) -> None:
        """Each unit heads for the goal until it is among its group's places, then for its own."""
        core, grid, width = self._core, self._grid, self._width
        field = grid.field_to(cell_at(goal, width))
        is_place = np.zeros(terrain_of(grid).size, np.bool_)
        is_place[[goal, *map(core.place_of, self._groups.members[goal])]] = True
        for unit in units:
            cells = cells_of(field.route(cell_at(core.cell_of(unit), width)), width)
            if len(cells):
                entry = is_place[cells].argmax()
                ends = cell_at(int(cells[entry]), width), cell_at(core.place_of(unit), width)
                cells = np.concatenate([cells[:entry], cells_of(grid.route(*ends), width)])
            self._follow(unit, cells)

    def _follow(self, unit: int, cells: Cells) -> None:
        self._stale.pop(unit, None)
        if len(cells):
            self._core.guides.set_route(unit, cells)
        else:
            self._give_up(unit)

    def _refresh_stale(self) -> None:
        core = self._core
        while self._stale and self._budget > 0:
            unit = next(iter(self._stale))
            if core.place_of(unit) in (NO_PLACE, core.cell_of(unit)):
                del self._stale[unit]
                self._budget -= 1
            else:
                self._budget -= self._route(unit).expanded + _OVERHEAD

    def _search(self, unit: int, end: int) -> Route:
        grid, start = self._grid, self._core.cell_of(unit)
        ends = cell_at(start, self._width), cell_at(end, self._width)
        # Among shelves, routes that keep to the straight line would all crowd the middle aisles.
        has_aisles = grid.moves.count == 4 and kind_of_walls(terrain_of(grid)) == _DENSE
        route = grid.route(*ends, prefer="few_turns") if has_aisles else grid.route(*ends)
        if not route and route.expanded:
            self._failures += 1
            if self._failures == _FAILURES_BEFORE_LABELLING:
                self._grid.regions()  # from now on, the others like it fail with no search
        return route

    def _give_up(self, unit: int) -> None:
        self.cut_off.add(unit)
        self._groups.leave(unit, self.goals[unit])
        self._core.send(unit, self.goals[unit], NO_PLACE)
        self._unrouted.pop(unit, None)
