"""Fits a map into a picture of limited size, keeping the cells that matter in view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Viewport(NamedTuple):
    """Part of a map, in which one dot of the picture stands for `scale` x `scale` cells."""

    left: int
    top: int
    width: int
    height: int
    scale: int

    def crop(self, array: NDArray[np.float64]) -> NDArray[np.float64]:
        return array[self.top : self.top + self.height, self.left : self.left + self.width]

    def dots(self, cells: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The row and column of the dot of each cell that is in view."""
        inside = cells - np.array([self.left, self.top], np.int32)
        inside = inside[((inside >= 0) & (inside < (self.width, self.height))).all(axis=1)]
        return inside[:, 1] // self.scale, inside[:, 0] // self.scale

    def share(self, flags: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each dot, how much of it is flagged. `flags` covers the cropped map."""
        rows = np.arange(0, self.height, self.scale)
        columns = np.arange(0, self.width, self.scale)
        bands = np.array([flags[row : row + self.scale].mean(axis=0) for row in rows])
        shares: NDArray[np.float64] = np.add.reduceat(bands, columns, axis=1)
        return shares / np.diff(columns, append=self.width)


def fit(size: tuple[int, int], cells: NDArray[np.int32], room: tuple[int, int]) -> Viewport:
    """The closest view, of at most `room` dots, that holds all the cells of a map of `size`."""
    low, high = cells.min(axis=0).astype(int), cells.max(axis=0).astype(int) + 1
    scale = int(np.ceil((high - low) / room).max())
    extent = np.minimum(size, np.multiply(room, scale))
    left, top = np.clip((low + high - extent) // 2, 0, size - extent).tolist()
    return Viewport(left, top, int(extent[0]), int(extent[1]), scale)
