"""An edit of one map that has been worked out, but not yet made.

A live grid's edit is worked out from the draft of the map that it follows, which reads as that map
will once it is edited. Nothing is written until every draft is ready (_core/map/commit.pyx).

A draft keeps no terrain and no real walls, or the edit would have to copy them.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.map import queries
from .._core.map.commit import PendingEdit, commit
from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._inputs.costs import WALL, Costs
from .editing import costs_of
from .windows import Box, Window, bounding_box, box_at, overlap, relative

Mask = NDArray[np.bool_]
Passages = dict[tuple[int, int], float]  # the cost of each link or block, by its two cells
_Tile = tuple[int, int]

# Changes are filed by tiles of this side, so that reading a window looks only at those near it.
_TILE = 128


class Draft:
    """The changes to one map. It takes the place of an `Editor` in editing.py and passages.py.

    Each cell and passage is set to its final value, so changes that overlap must agree.

    Attributes:
        followers: The draft and the `Rule` of each live map. Without any, this one cannot be read.
        pending: The changes, as they will be written.
        written: Each box whose costs have been set, with a mask of the cells there that change.
        blocks: Whether each block that has been set is now present.
    """

    def __init__(self, editor: Editor, followers: list[tuple[Draft, Any]]) -> None:
        self.editor, self.followers, self.pending = editor, followers, PendingEdit(editor)
        self.written: list[tuple[Box, Mask]] = []
        self.blocks: dict[tuple[int, int], bool] = {}
        self._costs, self._too_tight = _Patches(), _Patches()
        self._passages: dict[tuple[bool, _Tile], dict[tuple[int, int], float | None]] = {}

    @property
    def terrain(self) -> Terrain:
        """The map before the edit."""
        return self.editor.terrain

    @property
    def may_have_passages(self) -> bool:
        return bool(self._passages) or self.editor.terrain.has_passages

    def set_cell(self, x: int, y: int, cost: float) -> None:
        self.set_costs(box_at(x, y, 1, 1), np.array([[cost]], np.float64))

    def set_area(self, left: int, top: int, x_step: int, y_step: int, costs: Costs) -> None:
        rows, columns = costs.shape
        box = box_at(left, top, (columns - 1) * x_step + 1, (rows - 1) * y_step + 1)
        area = costs_of(self.editor.terrain)[box].copy()
        np.fmin(costs, WALL, out=area[::y_step, ::x_step])  # NaN is a wall
        self.set_costs(box, area)

    def set_costs(self, box: Box, costs: Costs) -> Mask:
        """Returns a mask of the cells that change. The draft keeps the array, which has no NaN.

        A cell that has no height stays a wall, or diagonal steps could cut its corner.
        """
        if (elevation := self.editor.terrain.elevation) is not None and elevation.has_nodata:
            costs = np.where(np.isnan(elevation.heights[box]), WALL, costs)
        differs: Mask = costs_of(self.editor.terrain)[box] != costs
        if (part := bounding_box(differs, box)) is not None:
            values = costs if part == box else costs[relative(part, box)]
            self.pending.set_area(part[1].start, part[0].start, 1, 1, values)
            if self.followers:
                self._costs.add(part, values)
                self.written.append((box, differs))
        return differs

    def set_too_tight(self, box: Box, too_tight: Mask) -> Mask:
        """Returns a mask of the cells that change."""
        differs: Mask = self._whole_too_tight()[box] != too_tight
        if np.count_nonzero(differs):
            self.pending.set_too_tight(box[1].start, box[0].start, too_tight)
            if self.followers:
                self._too_tight.add(box, too_tight)
        return differs

    def set_passage(
        self, is_link: bool, a: int, b: int, cost: float | None, both_ways: bool
    ) -> None:
        for pair in ((a, b), (b, a))[: 1 + both_ways]:
            self.pending.set_passage(is_link, *pair, cost)
            y, x = divmod(pair[0], self.editor.terrain.width)
            self._passages.setdefault((is_link, (y // _TILE, x // _TILE)), {})[pair] = cost
            if not is_link:
                self.blocks[pair] = cost is not None

    def commit(self) -> None:
        """Make the edit, and those of all the followers, in one step."""
        drafts = [self]
        for draft in drafts:  # the list grows
            drafts += [follower for follower, _ in draft.followers]
        commit([draft.pending for draft in drafts])

    def costs(self, box: Box) -> Costs:
        """A new array of the costs in a box, as they will be."""
        return self._costs.read(costs_of(self.editor.terrain), box)

    def too_tight(self, box: Box) -> Mask:
        """The same for `RealWalls.too_tight`, which the map must have."""
        return self._too_tight.read(self._whole_too_tight(), box)

    def passages(self, window: Window, *, are_links: bool) -> Passages:
        """The links, or the blocks, that will begin in a window."""
        found = queries.passages(self.editor.terrain, are_links, window.indices())
        for tile in (tile for box in window.boxes() for tile in _tiles(box)):
            for pair, cost in self._passages.get((are_links, tile), {}).items():
                if cost is None:
                    found.pop(pair, None)
                elif window.local(pair[0]):
                    found[pair] = cost
        return found

    def _whole_too_tight(self) -> Mask:
        mask: Mask = self.editor.real_walls.too_tight.reshape(-1, self.editor.terrain.width)
        return mask


class _Patches:
    """New values for some boxes of a `[y, x]` array."""

    __slots__ = ("_by_tile",)

    def __init__(self) -> None:
        self._by_tile: dict[_Tile, list[tuple[Box, NDArray[Any]]]] = {}

    def add(self, box: Box, values: NDArray[Any]) -> None:
        patch = box, values
        for tile in _tiles(box):
            self._by_tile.setdefault(tile, []).append(patch)

    def read(self, array: NDArray[Any], box: Box) -> NDArray[Any]:
        """Copy a box out of the array, and lay the patches over it."""
        result = array[box].copy()
        near = {id(patch): patch for tile in _tiles(box) for patch in self._by_tile.get(tile, ())}
        for place, values in near.values():
            if place == box:
                result[:] = values
            elif (common := overlap(place, box)) is not None:
                result[relative(common, box)] = values[relative(common, place)]
        return result


def _tiles(box: Box) -> Iterator[_Tile]:
    rows, columns = box
    return product(
        range(rows.start // _TILE, (rows.stop - 1) // _TILE + 1),
        range(columns.start // _TILE, (columns.stop - 1) // _TILE + 1),
    )
