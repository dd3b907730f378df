"""Where to head when the goal is a function, and only cells in view can be asked about."""

from collections.abc import Callable

import numpy as np

from .._core import survey
from ..cells import Cell, as_list, pairs_of
from ..costs import WALL
from .memory import Memory
from .snapshot import Snapshot


class Scout:
    def __init__(self, is_goal: Callable[[int, int], object]) -> None:
        self.is_goal = is_goal
        self.sighted: set[Cell] = set()
        self._stood_on: set[Cell] = set()

    def look(self, snapshot: Snapshot) -> bool:
        """Whether a new goal has come into view."""
        self._stood_on.add(snapshot.position)
        if snapshot._in_view is None:
            return False
        cells = as_list(pairs_of(snapshot._in_view, snapshot.grid.width))
        goals = {cell for cell in cells if self.is_goal(*cell)}
        news = not goals <= self.sighted
        self.sighted = self.sighted.difference(cells) | goals
        return news

    def is_worth_a_look(self, memory: Memory, x: int, y: int) -> bool:
        """An unseen cell or, if those are barred, a cell from which one may come into view."""
        seen_at, grid = memory.seen_at, memory.grid
        if seen_at is None:
            return False
        cell = y * grid.width + x
        if seen_at[cell] <= 0:
            return True
        if memory.unknown_cost != WALL or (x, y) in self._stood_on:
            return False
        beside = [step[0] for step in survey.steps_from(grid._board.terrain, cell, legal=False)]
        return not np.all(seen_at[beside])
