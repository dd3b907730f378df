"""What the units of a live crowd have been told to do, and the groups that have one order."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .._core.crowd import live
from .inputs import Cells
from .layers import Layer

NOWHERE = NOBODY = -1  # as in the core


class Order(NamedTuple):
    """A pickle holds these fields as a plain tuple. Cells are indices."""

    goal: int = NOWHERE  # the first of the goal's cells
    others: bytes = b""  # the rest of them, as int32
    within: int = 0
    queue: bool = False
    target: int | None = None  # the number of the unit to follow
    hold: bool = False

    @property
    def cells(self) -> Cells:
        return np.concatenate(([self.goal], np.frombuffer(self.others, np.int32)), dtype=np.int32)

    @property
    def is_one_cell(self) -> bool:
        """Whether only one cell will do, as far as there is room."""
        return not (self.others or self.within or self.queue)


class Group(live.Group):
    """The units of one layer that have one order, by their indices in the compiled crowd.

    Attributes:
        members: Those that are not `cut_off`.
        zone: The cells on which a unit has carried the order out. Some may be walls.
        ranked: The cells on which its units might rest: the zone's, and then those round it.
        steps: From each of those to the zone.
        places: Those of them that its units have.
        has_room: False if the last unit that needed a place found none.
        off_limits: Where a follower would overlap its target.
    """

    ranked: Cells
    steps: Cells
    has_room = True
    off_limits: Cells | None = None

    def __init__(self, number: int, layer: Layer, order: Order) -> None:
        self.number, self.layer, self.order, self.is_queue = number, layer, order, order.queue
        self.members: set[int] = set()
        self.cut_off: set[int] = set()
        self.places: set[int] = set()
        self.wanted: list[int] = []  # the cells that it keeps other groups from gathering on
        self._zone: Cells | None = None

    @property
    def zone(self) -> Cells:
        if self._zone is None:
            cells, within = self.order.cells, self.order.within
            self._zone = self.layer.in_range(cells, within) if within else cells
        return self._zone

    @zone.setter
    def zone(self, cells: Cells) -> None:
        self._zone = cells
