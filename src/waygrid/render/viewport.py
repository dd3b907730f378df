"""Fits a map into a picture of limited size, keeping the cells that matter in view."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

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

    @classmethod
    def of(cls, box: "Box", scale: int = 1) -> Self:
        (left, top), (width, height) = box.first.tolist(), box.size.tolist()
        return cls(left, top, width, height, scale)

    @property
    def box(self) -> "Box":
        return Box(np.array(self[:2]), np.array(self[2:4]))

    def crop(self, array: NDArray[Any]) -> NDArray[Any]:
        return array[self.top : self.top + self.height, self.left : self.left + self.width]

    def covered(self, cells: Cells) -> NDArray[np.bool_]:
        """For each dot, whether it holds any of these cells."""
        dots = np.zeros((-(-self.height // self.scale), -(-self.width // self.scale)), np.bool_)
        for first in range(0, len(cells), SLICE):
            part = cells[first : first + SLICE]
            x, y = ((part[self.box.holds(part)] - (self.left, self.top)) // self.scale).T
            dots[y, x] = True
        return dots

    def share(self, flags: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each dot, the share of its cells that are flagged. `flags` covers the cropped map."""
        if self.scale == 1:
            return flags.astype(np.float64)
        rows, columns = (range(0, side, self.scale) for side in flags.shape)
        blocks = [[flags[y : y + self.scale, x : x + self.scale] for x in columns] for y in rows]
        return np.array([[np.count_nonzero(block) / block.size for block in row] for row in blocks])


class Box(NamedTuple):
    """Part of a map of any number of dimensions."""

    first: NDArray[np.int64]  # its lowest cell
    size: NDArray[np.int64]

    def caption(self, size: ArrayLike, scale: int = 1) -> str:
        """Say which part of a map of this size it is; "" if it is the whole map as it stands."""
        if scale == 1 and (self.size == size).all():
            return ""
        ranges = zip("xyz", self.first, self.first + self.size - 1, strict=False)
        *others, last = (f"{axis} {low} to {high}" for axis, low, high in ranges)
        whole = " x ".join(map(str, np.ravel(size)))
        shrunk = f", shrunk {scale} times" if scale > 1 else ""
        return f"Showing {', '.join(others)} and {last} of {whole}{shrunk}."

    def crop(self, array: NDArray[Any]) -> NDArray[Any]:
        return array[tuple(map(slice, self.first, self.first + self.size))[::-1]]

    def holds(self, cells: NDArray[Any]) -> NDArray[np.bool_]:
        in_view = np.ones(len(cells), np.bool_)
        for along, first, size in zip(cells.T, self.first, self.size, strict=True):
            in_view &= (along >= first) & (along < first + size)
        return in_view


def cell_array(cells: ArrayLike, axes: int = 2) -> Cells:
    """Some cells, or those of a mask, as an array with a row for each."""
    array = np.asarray(cells)
    array = np.argwhere(array.T) if array.dtype == np.bool_ else array
    return array.astype(np.int32, copy=False).reshape(-1, axes)


def corners(groups: Iterable[NDArray[Any]]) -> NDArray[np.int64]:
    """The first and the last cell of the box round some groups of cells; none if they are empty."""
    boxes = [[(axis.min(), axis.max()) for axis in cells.T] for cells in groups if len(cells)]
    if not boxes:
        return np.empty((0, 2), np.int64)
    extremes = np.hstack(boxes).round().astype(np.int64)  # a polyline's points have fractions
    return np.array([extremes.min(axis=1), extremes.max(axis=1)])


def corners_of_mask(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The same for the cells of a mask. In a volume, a cell for each floor used is between them."""
    axes = set(range(mask.ndim))
    used = [np.flatnonzero(mask.any(axis=tuple(axes - {axis}))) for axis in range(mask.ndim)]
    if not len(used[0]):
        return corners([])
    first, last = np.column_stack([each[[0, -1]] for each in used[::-1]])
    floors = used[0].tolist() if mask.ndim == 3 else []
    return np.array([first, *((*first[:2], z) for z in floors), last])


def around(size: ArrayLike, groups: Iterable[NDArray[Any]]) -> Box:
    """The part of a map that holds some groups of cells and a margin. With no cells, all of it."""
    if not len(box := corners(groups)):
        return Box(np.zeros_like(size), np.array(size))
    margin = max(int(_MARGIN * np.ptp(box, axis=0).max()), _LEAST_MARGIN)
    # It begins on an even row and column, so that staggered ones keep their sides.
    first = (box[0] - margin).clip(0) // 2 * 2
    return Box(first, np.minimum(box[1] + margin + 1, size) - first)


def fit(within: Box, box: NDArray[np.int64], room: ArrayLike) -> tuple[Box, int]:
    """The closest view, of at most `room` dots, that holds the box between two `corners`; and how
    many cells wide its dots are."""
    low, high, (first, size) = box[0], box[1] + 1, within
    scale = int(np.ceil((high - low) / np.asarray(room)).max())
    extent = np.minimum(size, np.multiply(room, scale))
    return Box(np.clip((low + high - extent) // 2, first, first + size - extent), extent), scale
