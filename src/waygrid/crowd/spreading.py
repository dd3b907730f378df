"""Decides when units get a flow field, which steers them round a jam or a unit that will not move.

_core/crowd/flows.pyx makes the fields. Like searches, they have a budget, which is in cells.
"""

from collections import defaultdict

import numpy as np

from .._core.crowd import flows
from .._core.crowd.live import LiveCrowd
from .orders import NOWHERE, Group
from .routing import Router

_INTERVAL = 4  # ticks between two fields for one jam
_LEAST_JAM = 4  # units of one group that have waited in that time
_CELLS_FOR_EACH = 48  # unit that a field steers
_LEAST_CELLS = 256
_GROWTH = 4  # of a field that has no way round a fixed unit
_INCOME = 1000  # a tick
_INCOME_FOR_EACH = 12  # unit that has waited
_MOST_SAVED = 100_000


class Spreader:
    """Units are those of the compiled crowd."""

    def __init__(self, core: LiveCrowd, router: Router) -> None:
        self._core, self._router = core, router
        self._budget = _MOST_SAVED
        self._jammed: dict[int, None] = {}

    def update(self, outdated: list[int]) -> None:
        """Make the fields that the last tick calls for, and replace those that are outdated."""
        core = self._core
        if not (
            core.jammed or core.blocked or outdated or self._jammed or self._budget < _MOST_SAVED
        ):
            return
        self._budget = min(
            self._budget + _INCOME + _INCOME_FOR_EACH * len(core.jammed), _MOST_SAVED
        )
        self._jammed.update(dict.fromkeys(core.jammed))
        for units in self._by_destination(outdated):
            if len(units) >= _LEAST_JAM:  # for fewer, new routes take less time
                self._steer(units, 0)
        if core.blocked:
            self._go_round(core.blocked)
        if self._jammed and core.tick % _INTERVAL == 0:
            jammed, self._jammed = list(self._jammed), {}
            for units in self._by_destination(jammed):
                if len(units) >= _LEAST_JAM and self._budget > 0:
                    self._steer(units, 0)

    def _go_round(self, blocked: list[int]) -> None:
        """A field that has no way round is made larger, until it covers all that there is."""
        for units in self._by_destination(blocked, movers_too=True):
            reaches = [flows.reach_needed(self._core, unit) for unit in units]
            if self._budget > 0 and None not in reaches:
                self._steer(units, max(reach or 0 for reach in reaches) * _GROWTH)

    def _by_destination(self, units: list[int], movers_too: bool = False) -> list[list[int]]:
        """Those that can share a field: the units of one group that have no places yet."""
        found = defaultdict[Group | int, list[int]](list)
        for unit in units:
            group = self._router.groups.get(unit)
            if (
                group is not None
                and unit in group.members
                and (movers_too or not group.target_moves)
            ):
                found[group if self._core.place_of(unit) == NOWHERE else unit].append(unit)
        return list(found.values())

    def _steer(self, waiting: list[int], least_reach: int) -> None:
        """Make a field round some units, for them and the others that are bound the same way."""
        core, group = self._core, self._router.groups[waiting[0]]
        # The routes show the field where to lead, so some must be up to date.
        for unit in {waiting[0], waiting[-1]}:
            if not core.has_route_to_walk(unit):
                self._router.route(unit)
        units = waiting
        if core.place_of(waiting[0]) == NOWHERE and not group.is_queue:
            units = [unit for unit in sorted(group.members) if core.place_of(unit) == NOWHERE]
        reach = max(least_reach, _LEAST_CELLS, _CELLS_FOR_EACH * len(units))
        around = np.array([core.end_of(unit) for unit in waiting], np.int32)
        self._budget -= flows.steer_by_flow(core, np.array(units, np.int32), around, reach, False)
