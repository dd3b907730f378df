"""Runs a live crowd's ticks. All that it keeps can be made again from the units and orders."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from .._core.crowd import flows
from .._core.crowd.deadlocks import stuck_units
from .._core.crowd.guides import Guides
from .._core.crowd.live import LiveCrowd
from .._grid_access import AnyGrid
from .deadlocks import DeadlockBreaker
from .gathering import Places
from .inputs import Cells, as_seed, terrain_of
from .layers import Layer, Layers
from .orders import NOBODY, Group, Order
from .pursuit import Followers
from .queues import fill_stations
from .routing import Router
from .spreading import Spreader

_SETTLE_EVERY = 8  # ticks
_SETBACKS_TO_SETTLE = 16


@dataclass(slots=True, eq=False)
class Unit:
    index: int  # in the compiled crowd, which uses an index again once it is free
    layer: Layer
    speed: float  # infinity if it has none
    order: Order


class Engine:
    def __init__(self, grid: AnyGrid, seed: int) -> None:
        terrain = terrain_of(grid)
        self.core = core = LiveCrowd(Guides(terrain, np.empty(0, np.int32), 0), as_seed(seed))
        self.layers = Layers(grid)
        self.units: dict[int, Unit] = {}  # by number
        self._slow: set[int] = set()  # by index, as in the parts below
        self._places = Places(core, terrain.size)
        self.router = Router(core, self._places)
        self._spreader = Spreader(core, self.router)
        self._followers = Followers(core, self.router, self._places)
        self.deadlocks = DeadlockBreaker(core, self.router, self._slow.__contains__, as_seed(seed))
        self._groups: dict[Order, dict[Layer, Group]] = {}
        self._queues: dict[Group, None] = {}
        self._group_numbers = count(1)

    @property
    def is_mixed(self) -> bool:
        """Whether any unit may hold more than one cell."""
        return bool(self._slow) or self.layers.has_bodies

    def add(
        self, number: int, cell: int, layer: Layer, speed: float, step: tuple[int, float, float]
    ) -> Unit:
        """Add a unit, which must then be given an order. `step` is from `LiveCrowd.step_of`."""
        unit = Unit(self.core.add(cell, layer.number, speed, *step), layer, speed, Order(cell))
        layer.units += 1
        if speed < math.inf:
            self._slow.add(unit.index)
        self.units[number] = unit
        return unit

    def remove(self, number: int) -> None:
        is_followed = any(group.order.target == number for group in self._followers.chases)
        for follower in self.units.values() if is_followed else ():
            if follower.order.target == number:
                self.give_order(follower, Order(self.core.end_of(follower.index)))
        unit = self.units.pop(number)
        self._leave_group(unit)
        self._slow.discard(unit.index)
        unit.layer.units -= 1
        self.core.remove(unit.index)

    def give_order(self, unit: Unit, order: Order) -> None:
        if unit.index in self.router.groups:
            if unit.order == order:
                return
            self._leave_group(unit)
        unit.order = order
        leader = NOBODY if order.target is None else self.units[order.target].index
        group = self._groups.get(order, {}).get(unit.layer) or self._new_group(unit, leader)
        self.core.send(unit.index, group, order.goal, leader)
        self.router.join(unit.index, group)

    def restore_place(self, unit: Unit) -> None:
        """Give a unit the cell that it stands on, which it had in a crowd that was copied."""
        self._places.take(unit.index, self.router.groups[unit.index], self.core.end_of(unit.index))

    def _new_group(self, unit: Unit, leader: int) -> Group:
        group = Group(next(self._group_numbers), unit.layer, unit.order)
        by_layer = self._groups.setdefault(unit.order, {})
        by_layer[unit.layer] = group
        group.order_id = next(iter(by_layer.values())).order_id or group.number
        if leader != NOBODY:
            self._followers.add(group, leader)
        if group.is_queue and (unit.order.others or unit.order.within):
            self._queues[group] = None
        return group

    def _leave_group(self, unit: Unit) -> None:
        group = self.router.groups[unit.index]
        self.deadlocks.drop_scripts({unit.index})
        self.router.leave(unit.index)
        if not (group.members or group.cut_off):
            del self._groups[group.order][group.layer]
            if not self._groups[group.order]:
                del self._groups[group.order]
            self._followers.chases.pop(group, None)
            self._queues.pop(group, None)

    def step(self, delayed: list[int]) -> None:
        """One tick, on one version of each map. The units all move in one call, or none does."""
        core, router = self.core, self.router
        try:
            taken = self.layers.take_maps()
            core.attach(self.layers.for_core())
            outdated = []
            for layer, edits in taken:
                if edits != {}:
                    outdated += router.follow_edits(layer, edits)
                    self._hold_where_they_stand()
            if self._followers.chases:
                self._followers.move_zones()
                outdated += self._followers.update(outdated)
            if core.tick % _SETTLE_EVERY == 0:
                self._settle_gatherings()
            self.deadlocks.drop_scripts(router.update(core.near))
            self._spreader.update(outdated)
            if outdated:
                router.route_now(flows.with_flows(core, outdated, True))
            if router.has_unrouted or self._places.changed:
                self.deadlocks.drop_scripts(router.update([]))
            for group in self._queues:
                fill_stations(core, router, self._places, group)
            goals_are_shared = len(self._groups) < len(self.units)
            core.step(delayed, self.deadlocks.next_moves(), goals_are_shared)
            if core.lost:
                router.route_now(unit for unit in core.lost if unit not in router.cut_off)
            self._followers.move_zones()
        finally:
            core.detach()
            self.layers.let_go()

    def _settle_gatherings(self) -> None:
        """Give each unit that cannot get through to its place the nearest vacant one instead.

        That happens because units of different sizes cannot exchange places, and none can push a
        unit that holds or that it follows.
        """
        core, has_bodies = self.core, self.layers.has_bodies
        by_group = defaultdict[Group, list[int]](list)
        for unit in stuck_units(core, _SETBACKS_TO_SETTLE):
            group = self.router.groups[unit]
            is_barred = has_bodies or group.order.target is not None or core.is_held_up(unit)
            if is_barred and not (group.is_queue or group.target_moves or unit in group.cut_off):
                by_group[group].append(unit)
        for group, units in by_group.items():
            if group.near is None or self._places.is_alone(group):
                continue
            peers = (unit for it in self._groups[group.order].values() for unit in it.members)
            if not (any(map(core.is_at_rest, peers)) or self._places.is_kept_out(group)):
                units = [unit for unit in units if core.end_of(unit) in group.zone]
            self.deadlocks.drop_scripts(self.router.settle(group, units))

    def goals(self) -> Cells:
        """What `Crowd.goals` gives, as cells by the units' indices."""
        core = self.core
        goals = np.frombuffer(core.all_goals(), np.int32).copy()
        for order, groups in self._groups.items():
            if order.target is None and not order.others:
                continue
            units = np.array([u for it in groups.values() for u in it.members | it.cut_off])
            if order.target is not None:
                goals[units] = core.cell_of(self.units[order.target].index)
                continue
            ends, cells = np.frombuffer(core.all_destinations(), np.int32)[units], order.cells
            goals[units] = np.where(ends < 0, np.frombuffer(core.all_ends(), np.int32)[units], ends)
            for unit in units[~np.isin(goals[units], cells)].tolist():
                goals[unit] = cells[self.layers.first.distances(cells, goals[unit]).argmin()]
        return goals

    def _hold_where_they_stand(self) -> None:
        """An edit may have undone the step that a unit was finishing when it was told to hold."""
        for unit in self.units.values() if self._slow else ():
            if unit.order.hold:
                self.give_order(unit, Order(self.core.end_of(unit.index), hold=True))
