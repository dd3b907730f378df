"""Keeps units up with one that moves.

To find new routes for all of them at each of its steps would take hundreds of ordinary ticks. So
those that are close share one flow field round it, and those that are far get a new route only
when theirs has come to lead well wide of it. Once it has stopped, they gather as round any goal.
"""

from dataclasses import dataclass

import numpy as np

from .._core.crowd import flows
from .._core.crowd.live import LiveCrowd
from .._core.map.cell_set import CellSet
from ..moves import Walk
from .gathering import Places
from .inputs import Cells
from .orders import NOWHERE, Group
from .routing import Router

_CELLS_FOR_EACH = 8  # follower, in the field
_LEAST_CELLS = 128
_CELLS_A_TICK = 600  # so a larger field is made only every few ticks
_SHORT_STOP, _LONG_STOP = 4, 24  # ticks before they gather, if the target has arrived and if not
_CHECK_EVERY = 8  # ticks, for those that are far or cut off
_MOST_ERROR = 0.4  # from the end of a route to the target, as a share of the way that is left


@dataclass
class _Chase:
    target: int  # a unit
    cell: int = NOWHERE  # the target's, for which the zone was made
    moved_at: int = 0  # these three are ticks
    steered_at: int = -(2**31)
    checked_at: int = -(2**31)


class Followers:
    """Units are those of the compiled crowd, and cells are indices."""

    def __init__(self, core: LiveCrowd, router: Router, places: Places) -> None:
        self._core, self._router, self._places = core, router, places
        self.chases: dict[Group, _Chase] = {}

    def add(self, group: Group, target: int) -> None:
        self.chases[group] = _Chase(target)

    def move_zones(self) -> None:
        """Put each group's zone round the cell to which its target is stepping."""
        core = self._core
        for group, chase in self.chases.items():
            if chase.cell == core.end_of(chase.target):
                continue
            chase.cell, chase.moved_at, layer = core.end_of(chase.target), core.tick, group.layer
            body = np.array(self._router.groups[chase.target].layer.body(chase.cell), np.int32)
            group.off_limits = layer.overlapping(body)
            in_range = CellSet(layer.terrain, self._in_range(group, body).view(np.uint32))
            under = CellSet(layer.terrain, group.off_limits.view(np.uint32))
            group.near = in_range.without(layer.terrain, under)
            group.zone, group.target_moves = np.frombuffer(group.near.tobytes(), np.int32), True
            for unit in sorted(group.members) if group.places else ():
                if core.place_of(unit) != NOWHERE:
                    self._places.release(unit, group)
                    self._router.route_now([unit])

    def _in_range(self, group: Group, body: Cells) -> Cells:
        """On a staircase a walker may have nowhere to stand in range, so one step away will do."""
        cells = group.layer.in_range(body, group.order.within)
        if not isinstance(group.layer.grid.moves, Walk):
            return cells
        rings = self._core.guides.rings_round(next(iter(group.members or group.cut_off)), body, 0)
        round_it, steps = (np.frombuffer(part, np.int32) for part in rings)
        return np.union1d(cells, round_it[steps == 1])

    def update(self, outdated: list[int]) -> list[int]:
        """Steer the followers for the next tick. Returns those whose fields may now be outdated."""
        core, tick, left_out = self._core, self._core.tick, []
        edited = {self._router.groups[unit] for unit in outdated}
        for group, chase in self.chases.items():
            if not group.target_moves:
                continue
            has_stopped = core.is_at_rest(chase.target) and tick - chase.moved_at >= _SHORT_STOP
            gathers = has_stopped or tick - chase.moved_at >= _LONG_STOP
            if chase.checked_at < chase.moved_at and (gathers or tick % _CHECK_EVERY == 0):
                chase.checked_at = tick
                self._router.retry_soon(group.cut_off)
                self._router.route_soon(self._with_stale_routes(group, chase))
            reach = max(_LEAST_CELLS, _CELLS_FOR_EACH * len(group.members) * group.layer.size**2)
            is_due = chase.steered_at < chase.moved_at or self._router.has_unrouted
            if group in edited or (is_due and tick - chase.steered_at >= reach / _CELLS_A_TICK):
                chase.steered_at, units = tick, sorted(group.members)
                flows.steer_by_flow(core, np.array(units, np.int32), group.zone, reach, True)
                self._router.forget_steered(units)
                left_out += units
            if gathers:  # those in range get their places in this very tick
                in_range = group.near or ()
                self._router.route_now(
                    u for u in sorted(group.members) if core.end_of(u) in in_range
                )
                group.target_moves, self._places.changed[group] = False, None
        return left_out

    def _with_stale_routes(self, group: Group, chase: _Chase) -> list[int]:
        core = self._core
        units = np.fromiter(group.members, np.intp, len(group.members))
        units.sort()
        cells = np.frombuffer(core.all_ends(), np.int32)[units]
        ends = np.frombuffer(core.all_destinations(), np.int32)[units]
        error, left = (group.layer.distances(it, chase.cell) for it in (ends, cells))
        is_wide = error > group.order.within + _MOST_ERROR * left
        wide: list[int] = units[is_wide & (ends != NOWHERE)].tolist()
        return wide
