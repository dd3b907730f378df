"""`Volume`: the size of a map in three dimensions, and where its voxels lie in the core's map.

The core holds a volume as one tall map, with the rows of each floor after those of the floor below
(see _core/map/map.pxd). So a voxel (x, y, z) is the pair (x, z * pitch + y), and has that pair's
index.
"""

from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote
from .scalars import is_ordered, real

Voxel: TypeAlias = tuple[int, int, int]
Spacing: TypeAlias = tuple[float, float, float]

_SPACINGS = 1e-12, 1e12  # wide enough for nanometres and for planets, in metres


def as_spacing(value: Any) -> Spacing:
    """Read a voxel's size: one number, or one for each axis."""
    given = [real(side) for side in (islice(value, 4) if is_ordered(value) else [value] * 3)]
    sides = [side for side in given if side is not None and _SPACINGS[0] <= side <= _SPACINGS[1]]
    if not len(given) == len(sides) == 3:
        raise WaygridError(
            "spacing must be one number or three, (dx, dy, dz), from 1e-12 to 1e12, "
            f"not {quote(value)}"
        )
    return sides[0], sides[1], sides[2]


class Volume(NamedTuple):
    width: int
    height: int  # along y, as on a flat map
    depth: int  # along z
    gap: int  # rows of wall after each floor, across which no step leads
    spacing: Spacing

    @property
    def pitch(self) -> int:
        """The rows from the start of one floor to the start of the next."""
        return self.height + self.gap

    @property
    def per_floor(self) -> int:
        """How much a cell's index grows from one floor to the next."""
        return (self.height + self.gap) * self.width

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.depth, self.height, self.width

    def voxels_at(self, pairs: NDArray[np.int32]) -> NDArray[np.int32]:
        """Turn n x 2 of x and row into a read-only n x 3 array of x, y and z."""
        voxels = np.empty((len(pairs), 3), np.int32)
        voxels[:, 0] = pairs[:, 0]
        np.divmod(pairs[:, 1], self.pitch, out=(voxels[:, 2], voxels[:, 1]))
        voxels.flags.writeable = False
        return voxels

    def pairs_at(self, voxels: NDArray[np.int32]) -> NDArray[np.int32]:
        """The opposite of `voxels_at`."""
        return np.column_stack([voxels[:, 0], voxels[:, 2] * self.pitch + voxels[:, 1]])

    def stacked(self, by_index: NDArray[Any]) -> NDArray[Any]:
        """View an array whose first axis is the cells' indices as `[z, y, x]`."""
        floors = by_index.reshape(self.depth, self.pitch, self.width, *by_index.shape[1:])
        return floors[:, : self.height]

    def by_index(self, stacked: NDArray[Any], between: float) -> NDArray[Any]:
        """The opposite of `stacked`, with a value for the rows between floors."""
        if self.gap:
            stacked = np.pad(stacked, ((0, 0), (0, self.gap), (0, 0)), constant_values=between)
        return stacked.ravel()
