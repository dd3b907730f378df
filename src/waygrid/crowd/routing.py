"""Keeps a route for each unit of a live crowd, through new orders and edits to the map.

A unit whose route is broken gets a repair or a new route at once, so it never walks towards a shut
door. One whose route may merely be no longer the best waits its turn: each tick spends a limited
amount of search on those. That is counted in nodes and not in seconds, so a crowd is repeatable.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._core.crowd import edits, flows
from .._core.crowd.live import LiveCrowd
from .._core.graph.flood import in_range
from .._core.map.cell_set import CellSet
from .._core.map.neighborhoods import Walls, kind_of_walls
from .._grid_access import lattice
from .._inputs.cell_sets import members
from .._inputs.cells import cell_in, cells_in
from .._inputs.costs import WALL
from ..moves import Walk, is_flat
from ..route import Route
from .gathering import Places
from .inputs import Cells, cells_of
from .layers import Edits, Layer
from .orders import NOWHERE, Group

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

    def __init__(self, core: LiveCrowd, places: Places) -> None:
        self._core, self._places = core, places
        self._savings = _MOST_SPENT
        self._budget = self._retry_budget = self._failures = 0  # in this tick
        self.groups: dict[int, Group] = {}  # by unit
        self.cut_off: set[int] = set()

        # Queues of units, as dicts, which keep their order and hold each unit once.
        self._unrouted: dict[int, None] = {}
        self._to_retry: dict[int, None] = {}  # cut off, but a way may have opened
        self._stale: dict[int, None] = {}

    @property
    def has_unrouted(self) -> bool:
        return bool(self._unrouted)

    def join(self, unit: int, group: Group) -> None:
        self.groups[unit] = group
        group.members.add(unit)
        self._unrouted[unit] = self._places.changed[group] = None

    def leave(self, unit: int) -> None:
        group = self.groups.pop(unit)
        self._places.leave(unit, group)
        for units in (group.members, group.cut_off, self.cut_off):
            units.discard(unit)
        for queue in (self._unrouted, self._to_retry, self._stale):
            queue.pop(unit, None)

    def route_now(self, units: Iterable[int]) -> None:
        """Have the next `update` find new routes for these."""
        self._unrouted.update(dict.fromkeys(units))

    def forget_steered(self, units: list[int]) -> None:
        """Those of these units that have just been given a flow field need no route."""
        if self._unrouted:
            for unit in flows.with_flows(self._core, units, False):
                self._unrouted.pop(unit, None)

    def route_soon(self, units: Iterable[int]) -> None:
        """Have these get new routes in turn, as far as the budget goes."""
        self._stale.update(dict.fromkeys(units))

    def retry_soon(self, units: Iterable[int]) -> None:
        """Those units are cut off, but a way may have opened."""
        for unit in sorted(units):
            order = self.groups[unit].order
            if not order.is_one_cell or edits.may_reach(self._core, unit, order.goal):
                self._to_retry[unit] = None

    def follow_edits(self, layer: Layer, before: Edits) -> list[int]:
        """Take in a layer's edits. The next `update` finds any new routes. Returns the units whose
        flow fields are outdated."""
        touched = None if before is None else _cells_with_steps_over(layer, list(before))
        broken, heavier, outdated = edits.follow_edits(self._core, layer.number, touched)
        self._places.note_edit(None if touched is None else members(touched).view(np.int32))
        self.route_now(unit for unit in broken if unit not in self.cut_off)
        if heavier:
            self._stale = dict.fromkeys(heavier) | self._stale
        if before is None or _may_open_ways(layer, before):
            self.route_soon(self.groups)
            self.retry_soon(unit for unit in self.cut_off if self.groups[unit].layer is layer)
        return outdated

    def update(self, near: list[int]) -> set[int]:
        """Get ready for a tick, so that each unit is steered or is cut off. Those that have come
        `near` their goals get places. Returns the units whose way has changed."""
        diverted: set[int] = set()
        self._savings = min(self._savings + _INCOME, _MOST_SAVED)
        self._budget = allowed = min(self._savings, _MOST_SPENT)
        self._retry_budget, self._failures = min(self._retry_budget, 0) + _INCOME, 0
        self._retry_cut_off()
        while near or self._places.changed or self._unrouted:
            self._review_groups()
            diverted.update(self._unrouted)
            self._place_those_near([*near, *self._unrouted])
            self._route_unrouted()
            near = []
        self._refresh_stale()
        self._savings -= allowed - self._budget
        return diverted

    def _retry_cut_off(self) -> None:
        """Only failures are charged, so when a door opens all the units behind it set off."""
        while self._to_retry and self._retry_budget > 0:
            unit = next(iter(self._to_retry))
            del self._to_retry[unit]
            group = self.groups[unit]
            if route := self.search(unit, group.zone):
                self.cut_off.remove(unit)
                group.cut_off.remove(unit)
                self.join(unit, group)
            else:
                self._retry_budget -= route.expanded + _OVERHEAD

    def _review_groups(self) -> None:
        """All the places are released before any is taken, so a unit gets its own goal back."""
        core, places = self._core, self._places
        places.update_wants()
        changed, places.changed = [group for group in places.changed if not group.target_moves], {}
        shared = [group for group in changed if not places.is_alone(group)]
        for group in shared:
            self.route_now(places.review(group))
        for group in changed:
            if not places.is_alone(group):
                if group.near is None:
                    places.rank_cells(group)
            elif group.order.goal not in group.places:
                (unit,) = group.members
                if core.place_of(unit) != NOWHERE:
                    places.release(unit, group)
                places.take(unit, group, group.order.goal)
                self._unrouted[unit] = None

    def _place_those_near(self, units: list[int]) -> None:
        core, by_group = self._core, defaultdict[Group, dict[int, int]](dict)
        for unit in units:
            group = self.groups.get(unit)
            if group is None or group.near is None or group.target_moves or not group.has_room:
                continue
            if (cell := core.end_of(unit)) in group.near and core.place_of(unit) == NOWHERE:
                by_group[group][cell] = unit
        for group, by_cell in by_group.items():
            cells = list(by_cell)
            if len(cells) > 1:  # the nearest first
                cells = group.ranked[np.isin(group.ranked, cells)].tolist()
            for cell in cells:
                self._place(by_cell[cell], group)

    def _place(self, unit: int, group: Group) -> None:
        """Give a unit the nearest of the best cells that are left, if it can get to any."""
        here, places = self._core.end_of(unit), self._places
        if group.has_room and not group.is_queue and not len(places.vacant(group)):
            places.rank_cells(group)  # other groups have taken the cells that it had in view
            group.has_room = len(places.vacant(group)) > 0
        for ring in places.choices(group):
            if (group.is_queue and here not in ring) or self._take_nearest(unit, group, ring):
                return

    def _take_nearest(self, unit: int, group: Group, choices: Cells) -> bool:
        here = self._core.end_of(unit)
        if route := self.search(unit, here if here in choices else choices):
            cells = cells_of(route, group.layer.terrain)
            self._places.take(unit, group, int(cells[-1]))
            self._follow(unit, cells)
        return bool(route)

    def settle(self, group: Group, units: list[int]) -> set[int]:
        """Let those of these units that have come to their gathering rest where they are, or as
        near as there is room. Returns those."""
        places = self._places
        places.rank_cells(group)
        units = [unit for unit in units if self._core.end_of(unit) in (group.near or ())]
        for unit in units:
            places.release(unit, group)
        for unit in units:
            vacant = places.vacant(group)
            if not (len(vacant) and self._take_nearest(unit, group, vacant)):
                self.route_now([unit])
        return set(units)

    def _route_unrouted(self) -> None:
        by_group = defaultdict(list)
        for unit in self._unrouted:
            by_group[self.groups[unit]].append(unit)
        for group, units in by_group.items():
            expanded = 0
            while units and expanded <= group.layer.terrain.open_count:
                expanded += self.route(units.pop())
                expanded += len(group.zone) if units else 0  # each search reads all its goals
            if units:  # the searches have cost as much as a field, which serves all the rest
                self._route_by_field(group, units)

    def route(self, unit: int) -> int:
        """Give a unit a new route, or find that it is cut off. Returns the nodes expanded."""
        group, place, expanded = self.groups[unit], self._core.place_of(unit), 0
        for ends in self._ends_for(group) if place == NOWHERE else [place]:
            route = self.search(unit, ends)
            expanded += route.expanded
            if route:
                self._follow(unit, cells_of(route, group.layer.terrain))
                return expanded
        if place in (NOWHERE, group.order.goal) and (place == NOWHERE or group.order.is_one_cell):
            self._give_up(unit)
            return expanded
        self._places.release(unit, group)
        return expanded + self.route(unit)

    def _ends_for(self, group: Group) -> list[Cells]:
        """Where a unit with no place heads: for a vacant cell of its goal, or else for any."""
        if len(group.zone) == 1 or group.target_moves or group.near is None:
            return [group.zone]
        vacant = self._places.vacant_in_zone(group)
        return [vacant, group.zone] if len(vacant) else [group.zone]

    def _route_by_field(self, group: Group, units: list[int]) -> None:
        core, terrain = self._core, group.layer.terrain
        ends = self._ends_for(group)
        field = group.layer.snapshot.field_to(cells_in(terrain, ends[0])) if len(ends[0]) else None
        for unit in units:
            if field is None or core.place_of(unit) != NOWHERE:
                self.route(unit)
            elif route := field.route(cell_in(terrain, core.end_of(unit))):
                self._follow(unit, cells_of(route, terrain))
            elif len(ends) > 1:
                self.route(unit)
            else:
                self._give_up(unit)

    def _follow(self, unit: int, cells: Cells) -> None:
        self._stale.pop(unit, None)
        self._unrouted.pop(unit, None)
        self._core.guides.set_route(unit, cells)

    def send_to(self, unit: int, cell: int) -> None:
        """Have a unit with no place head for one cell of its goal, if it can get there."""
        if route := self.search(unit, cell):
            self._follow(unit, cells_of(route, self.groups[unit].layer.terrain))

    def _refresh_stale(self) -> None:
        core = self._core
        while self._stale and self._budget > 0:
            unit = next(iter(self._stale))
            if core.has_route_to_walk(unit):
                self._budget -= self.route(unit) + _OVERHEAD
            else:
                del self._stale[unit]
                self._budget -= 1

    def search(self, unit: int, ends: int | Cells) -> Route[Any]:
        """The unit's best route to any of some cells, other units aside."""
        layer = self.groups[unit].layer
        grid, terrain = layer.snapshot, layer.terrain
        start = cell_in(terrain, self._core.end_of(unit))
        if isinstance(ends, int) or len(ends) == 1:
            goal = cell_in(terrain, ends if isinstance(ends, int) else int(ends[0]))
        else:
            goal = cells_in(terrain, ends)
        # Among shelves, routes that keep to the straight line would all crowd the middle aisles.
        has_aisles = (
            grid.moves.count == 4 and is_flat(grid.moves) and kind_of_walls(terrain) == _DENSE
        )
        route = (
            grid.route(start, goal, prefer="few_turns") if has_aisles else grid.route(start, goal)
        )
        if not route and route.expanded:
            self._failures += 1
            if self._failures == _FAILURES_BEFORE_LABELLING:
                grid.regions()  # from now on, the others like it fail with no search
        return route

    def _give_up(self, unit: int) -> None:
        group = self.groups[unit]
        self.leave(unit)
        self.groups[unit] = group
        self.cut_off.add(unit)
        group.cut_off.add(unit)


def _may_open_ways(layer: Layer, before: dict[int, float]) -> bool:
    """Whether a cell has become cheaper, or a new wall on which a walker may stand."""
    cost_at = layer.terrain.cost_at
    if isinstance(layer.grid.moves, Walk) and WALL in map(cost_at, before):
        return True
    return any(cost_at(cell) < old for cell, old in before.items())


def _cells_with_steps_over(layer: Layer, cells: list[int]) -> CellSet:
    """The cells from which a step may enter or pass one of these. A link is not a step of that
    kind, but a route that takes one has both its ends."""
    moves, terrain = layer.grid.moves, layer.terrain
    reach = 1 if moves.jump else lattice.reach(moves)
    edited = np.array(cells, np.uint32)
    if isinstance(moves, Walk):  # a step needs its two columns, from the ground to the head
        volume = terrain._volume
        span = min(max(moves.climb, moves.drop) + moves.height, volume.depth)
        columns = edited[:, None] + np.arange(-span, span + 1) * volume.per_floor
        edited = np.unique(columns[(columns >= 0) & (columns < terrain.size)]).astype(np.uint32)
    return in_range(terrain, CellSet(terrain, edited), reach)
