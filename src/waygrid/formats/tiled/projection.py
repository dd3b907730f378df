"""Converts between the three kinds of coordinates on a Tiled map, as Tiled's renderers do.

- Cells are what tile layers are made of.
- Pixels are what objects' positions and shapes are saved in. They are the grid's world coordinates.
- The screen is where pictures stand upright, objects are rotated and offsets are measured.

Pixels and the screen are the same, except on isometric and oblique maps, where pixels run along
the slanting axes of the grid.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import WaygridError, quote
from ...moves import LAYOUTS, Moves
from ...placement import Placement, Points
from . import shapes
from .document import Json

_ORIENTATIONS = ("orthogonal", "isometric", "oblique", "staggered", "hexagonal")
_JUST_SHORT = 1 - 1e-6  # so that a move of exactly half a cell stays behind, whichever way it goes


def isometric_view(width: float, height: float) -> Points:
    """The matrix from pixels to the screen, where a cell is a diamond of this size."""
    across = width / height / 2
    return np.array([[across, 0.5], [-across, 0.5]])


class Projection:
    """The geometry of one map's orientation and cell size."""

    def __init__(self, source: Json) -> None:
        self.orientation = source.get("orientation", "orthogonal")
        if self.orientation not in _ORIENTATIONS:
            raise WaygridError(f"the orientation {quote(self.orientation)} is not one of Tiled's")
        width, height = self.tile_size = float(source["tilewidth"]), float(source["tileheight"])
        if not all(0 < side < 1e9 for side in self.tile_size):
            raise WaygridError(f"a tile's size must be above 0, not {self.tile_size}")

        self.to_screen: Points = np.identity(2)
        if self.orientation == "isometric":
            self.to_screen = isometric_view(width, height)
        elif self.orientation == "oblique":
            skew_x, skew_y = shapes.pair(source, "skewx", "skewy")
            self.to_screen = np.array([[1, skew_y / width], [skew_x / height, 1]])
        self.to_pixels: Points = np.linalg.inv(self.to_screen).astype(np.float64)

        self.is_staggered = self.orientation in ("staggered", "hexagonal")
        self.has_square_cells = not self.is_staggered and (self.to_screen == np.identity(2)).all()
        self.stagger_axis = int(source.get("staggeraxis", "y") == "y")  # 1 if rows are shifted
        self._shifts_odd = source.get("staggerindex", "odd") == "odd"
        self._box = np.array(self.tile_size)  # round one cell, on the screen
        self._pitch = np.array(self.tile_size)  # from one column and row to the next, in pixels
        if self.orientation == "isometric":
            self._pitch[0] = height
        elif self.is_staggered:
            # Tiled halves in whole pixels, so an odd size loses one, and the loss adds up by row.
            axis, sides = self.stagger_axis, np.zeros(2)
            if self.orientation == "hexagonal":
                sides[axis] = np.clip(shapes.finite(source, "hexsidelength"), 0, self._box[axis])
            slopes = (self._box - sides) // 2
            self._box = sides + 2 * slopes
            self._pitch = self._box.copy()
            self._pitch[axis] -= slopes[axis]
        self._unmoved = self.lay_out()[1]  # numbers the cells as Tiled does

    def lay_out(
        self, corner: ArrayLike = (0, 0), offset: ArrayLike = (0, 0)
    ) -> tuple[Moves, Placement]:
        """The grid whose first cell is Tiled's cell `corner`, moved by an offset on the screen."""
        first = np.asarray(corner)
        origin = np.asarray(offset) @ self.to_pixels + first * self._pitch
        if self.is_staggered:  # the lattice leaves out the tips, which reach into the next row
            origin += (self._box - self._pitch) / 2
        (width, height), (x, y) = self._pitch.tolist(), origin.tolist()
        transform = width, 0, x, 0, height, y
        if not self.is_staggered:
            return Moves(), Placement(transform, "pixels")

        axis = self.stagger_axis
        is_odd = self._shifts_odd == (first[axis] % 2 == 0)  # Tiled counts from its own row 0
        name = f"{'odd' if is_odd else 'even'}-{'r' if axis else 'q'}"
        layout = next(layout for layout in LAYOUTS if layout == name)
        tip = float(self._box[axis]) / 2 / float(self._pitch[axis])
        moves = Moves.hex(layout) if self.orientation == "hexagonal" else Moves.staggered(layout)
        return moves, Placement(transform, "pixels", stagger=layout, tip=tip)

    @property
    def bottom_left(self) -> Points:
        """Where a tile's picture is anchored: on the screen, from the centre of its cell."""
        corner: Points = self._box * (-0.5, 0.5)
        return corner @ self.to_screen if self.orientation == "oblique" else corner

    def whole_cells(
        self, offset: ArrayLike, parity: int = 0, placement: Placement | None = None
    ) -> NDArray[np.int64]:
        """The step from a cell to the one that an offset on the screen moves its centre into.

        It may depend on the `parity` of the cell's line, by Tiled's count or the placement's.
        """
        placement, cell = placement or self._unmoved, np.array([parity, parity])
        moved = placement.to_world(cell) + np.asarray(offset) @ self.to_pixels * _JUST_SHORT
        cells, _ = placement.locate(placement.to_lattice(moved))
        step: NDArray[np.int64] = cells[0] - cell
        return step
