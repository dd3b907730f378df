"""Frontier exploration: which unseen cells are worth a visit, and which goals have been seen.

A walker under fog explores when its goal is a function that no cell in view satisfies, or when it
knows of no way to its goal but an unseen link might give one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _grid_access
from .._inputs.cells import Cell, as_list, pairs_of
from .._inputs.costs import WALL
from .memory import Memory
from .snapshot import Snapshot


class Scout:
    """Keeps track of an exploration.

    Attributes:
        is_goal: The goal function, or None if the goal is given as cells.
        sighted: The cells that satisfied the function when they were last in view.
    """

    def __init__(self, is_goal: Callable[..., object] | None) -> None:
        self.is_goal = is_goal
        self.sighted: set[Cell] = set()
        self._stood_on: set[Cell] = set()

    def look(self, snapshot: Snapshot[Any]) -> bool:
        """Ask the goal function about the cells in view. Returns whether a goal is new."""
        if snapshot._in_view is None:
            return False
        self._stood_on.add(snapshot.position)
        if self.is_goal is None:
            return False
        cells = as_list(pairs_of(snapshot._in_view, snapshot.grid.width))
        goals = {cell for cell in cells if self.is_goal(*cell)}
        has_new_goal = not goals <= self.sighted
        self.sighted = self.sighted.difference(cells) | goals
        return has_new_goal

    def is_frontier(self, memory: Memory, x: int, y: int) -> bool:
        """Whether going to a cell could show something new.

        That holds for an unseen cell. Where unseen cells count as walls and cannot be entered, it
        holds for a cell beside one, until the walker has stood there.
        """
        seen_at, grid = memory.seen_at, memory.grid
        if seen_at is None:
            return False
        cell = y * grid.width + x
        if seen_at[cell] <= 0:
            return True
        if memory.unknown_cost != WALL or (x, y) in self._stood_on:
            return False
        beside = [step[0] for step in _grid_access.steps_from(grid, cell, legal=False)]
        return not np.all(seen_at[beside])
