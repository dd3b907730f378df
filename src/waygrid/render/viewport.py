"""Fits a map into a picture of limited size, keeping the cells that matter in view."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cells = NDArray[np.int32]

SLICE = 1 << 18  # cells of a path that are placed at once, to bound the memory
_MARGIN = 0.1  # round a cropped result, as a share of its longer side
_LEAST_MARGIN = 3  # in cells


class Viewport(NamedTuple):
    """Part of a map, in which one dot of the picture stands for `scale` x `scale` cells."""

    left: int
    top: int
    width: int
    height: int
    scale: int = 1

    def caption(self, size: tuple[int, int]) -> str:
        """Say which part of a map of this size it is; "" if it is the whole map as it stands."""
        if (self.width, self.height, self.scale) == (*size, 1):
            return ""
        shrunk = f", shrunk {self.scale} times" if self.scale > 1 else ""
        return (
            f"Showing x {self.left} to {self.left + self.width - 1} and "
            f"y {self.top} to {self.top + self.height - 1} of {size[0]} x {size[1]}{shrunk}."
        )

    def crop(self, array: NDArray[Any]) -> NDArray[Any]:
        return array[self.top : self.top + self.height, self.left : self.left + self.width]

    def holds(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        x, y = (cells - (self.left, self.top)).T
        in_view: NDArray[np.bool_] = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return in_view

    def covered(self, cells: Cells) -> NDArray[np.bool_]:
        """For each dot, whether it holds any of these cells."""
        dots = np.zeros((-(-self.height // self.scale), -(-self.width // self.scale)), np.bool_)
        for first in range(0, len(cells), SLICE):
            part = cells[first : first + SLICE]
            x, y = ((part[self.holds(part)] - (self.left, self.top)) // self.scale).T
            dots[y, x] = True
        return dots

    def share(self, flags: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each dot, the share of its cells that are flagged. `flags` covers the cropped map."""
        rows, columns = (range(0, side, self.scale) for side in flags.shape)
        blocks = [[flags[y : y + self.scale, x : x + self.scale] for x in columns] for y in rows]
        return np.array([[np.count_nonzero(block) / block.size for block in row] for row in blocks])


def cell_array(cells: ArrayLike) -> Cells:
    """Some cells, or those of a `[y, x]` mask, as an n x 2 array."""
    array = np.asarray(cells)
    array = np.argwhere(array.T) if array.dtype == np.bool_ else array
    return array.astype(np.int32, copy=False).reshape(-1, 2)


def corners(groups: Iterable[NDArray[Any]]) -> NDArray[np.int64]:
    """The first and the last cell of the box round some groups of cells; none if they are empty."""
    boxes = [[(axis.min(), axis.max()) for axis in cells.T] for cells in groups if len(cells)]
    if not boxes:
        return np.empty((0, 2), np.int64)
    extremes = np.hstack(boxes).round().astype(np.int64)  # a polyline's points have fractions
    return np.array([extremes.min(axis=1), extremes.max(axis=1)])


def corners_of_mask(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The same for the cells of a `[y, x]` mask."""
    columns, rows = (np.flatnonzero(mask.any(axis=axis)) for axis in (0, 1))
    return np.column_stack([columns[[0, -1]], rows[[0, -1]]]) if len(rows) else corners([])


def around(size: tuple[int, int], groups: Iterable[NDArray[Any]]) -> Viewport:
    """The part of a map that holds some groups of cells and a margin. With no cells, all of it."""
    if not len(box := corners(groups)):
        return Viewport(0, 0, *size)
    margin = max(int(_MARGIN * np.ptp(box, axis=0).max()), _LEAST_MARGIN)
    # It begins on an even row and column, so that staggered ones keep their sides.
    first = (box[0] - margin).clip(0) // 2 * 2
    return Viewport(*first.tolist(), *(np.minimum(box[1] + margin + 1, size) - first).tolist())


def fit(within: Viewport, box: NDArray[np.int64], room: tuple[int, int]) -> Viewport:
    """The closest view, of at most `room` dots, that holds the box between two `corners`."""
    low, high, first, size = box[0], box[1] + 1, np.array(within[:2]), np.array(within[2:4])
    scale = int(np.ceil((high - low) / room).max())
    extent = np.minimum(size, np.multiply(room, scale))
    left, top = np.clip((low + high - extent) // 2, first, first + size - extent).tolist()
    return Viewport(left, top, int(extent[0]), int(extent[1]), scale)
