"""`Grid3D`, the map in three dimensions: floors, a volume to fly through, or ground to walk on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from ._inputs.cells import CellLike, size_in_words
from ._inputs.costs import Costs, check_size, from_floats, walls_in
from ._inputs.scalars import is_ordered
from ._inputs.volume import Spacing, Volume, Voxel, as_spacing
from ._map import editing
from ._map.move_tables import volume_for
from ._map.parts import GridParts
from ._support.notebook import Pictured
from .base_grid import BaseGrid, Index, Mask
from .errors import WaygridError, quote
from .grid import Grid
from .moves import Moves, as_moves

Slices = tuple[slice | Index, slice | Index, slice | Index]


class Grid3D(BaseGrid[Voxel]):
    """A map of voxels `(x, y, z)`, each with the cost of entering it. z is up.

    Its `moves` say what kind of world it is:

    - 6, 18 or 26 fly through it.
    - 4, 8 or any other flat rule walk on each floor, and links are the stairs between them.
    - A `Walk` stands on walls, under gravity.

    It answers as a `Grid` does, with the same `Route` and `Field`. Where their methods speak of a
    cell `(x, y)` or a `[y, x]` array, read `(x, y, z)` and `[z, y, x]`. So `grid[x, y, z] = cost`
    edits a voxel, and slices and masks edit many. It has at most 2^30 voxels. `print(grid)` draws
    its floors side by side, or its views from three sides, shrunk to about 100 characters.

    Example:
        >>> import numpy as np
        >>> import waygrid as wg
        >>> house = wg.Grid3D.from_costs(np.ones((2, 1, 3)), moves=4)
        >>> house.link((2, 0, 0), (2, 0, 1), 5)
        >>> house.route((1, 0, 0), (1, 0, 1)).cells
        [(1, 0, 0), (2, 0, 0), (2, 0, 1), (1, 0, 1)]
    """

    __slots__ = ()

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(
            "say what the input means: use Grid3D.from_costs, from_walkable, from_walls or "
            "from_floors"
        )

    @classmethod
    def from_costs(
        cls, array: ArrayLike, *, moves: int | Moves = 6, spacing: float | Sequence[float] = 1
    ) -> Self:
        """Make a grid from the cost of entering each voxel.

        Args:
            array: The costs, `[z, y, x]`. 0 is free. Infinity, NaN and masked voxels are walls.
                A boolean array is refused: use `from_walkable` or `from_walls`.
            moves: The movement rule: a number of moves, a `Moves` or a `Walk`.
            spacing: A voxel's size: one number, or `(dx, dy, dz)`. Steps are measured by it.

        Example:
            >>> shaft = Grid3D.from_costs([[[1]], [[5]]], spacing=(1, 1, 2))
            >>> shaft.route((0, 0, 0), (0, 0, 1)).cost
            10.0
        """
        return cls._from_array(array, from_floats, moves, spacing)

    @classmethod
    def from_walkable(
        cls, mask: ArrayLike, *, moves: int | Moves = 6, spacing: float | Sequence[float] = 1
    ) -> Self:
        """Make a grid from a mask of its open voxels.

        Args:
            mask: A `[z, y, x]` array in which non-zero is open, at cost 1, and zero is a wall.
            moves: As for `from_costs`.
            spacing: As for `from_costs`.
        """
        return cls._from_array(mask, partial(walls_in, nonzero_is_open=True), moves, spacing)

    @classmethod
    def from_walls(
        cls, mask: ArrayLike, *, moves: int | Moves = 6, spacing: float | Sequence[float] = 1
    ) -> Self:
        """Make a grid from a mask of its solid voxels.

        Args:
            mask: A `[z, y, x]` array in which non-zero is a wall, and zero is open, at cost 1.
            moves: As for `from_costs`.
            spacing: As for `from_costs`.
        """
        return cls._from_array(mask, partial(walls_in, nonzero_is_open=False), moves, spacing)

    @classmethod
    def from_floors(cls, grids: Iterable[Grid]) -> Self:
        """Stack flat grids, with their costs, rule, links and blocks. Add the stairs with `link`.

        The floors are copied as they are now. Those from `inflated` or `for_size` still know their
        real walls. World coordinates are not kept, and the spacing is 1, so lengths are in cells.
        A map in metres, such as a robot's, is refused: give `from_costs` its costs and a `spacing`.

        Args:
            grids: The floors, from z = 0 up, all of one size and one rule. The first start and the
                first goal that they mark become the new grid's.

        Example:
            >>> import waygrid as wg
            >>> house = Grid3D.from_floors(map(wg.Grid.from_text, ["S.#", ".#G"]))
            >>> house.start, house.goal
            ((0, 0, 0), (2, 0, 1))
        """
        from ._map.floors import stacked

        floors = []
        for z, grid in enumerate(grids if is_ordered(grids) else ()):
            if not isinstance(grid, Grid):
                raise WaygridError(f"floor {z} must be a Grid, not {quote(grid)}")
            check_size(grid.width, grid.height, depth=z + 1)
            floors.append(grid._parts())
        if not floors:
            raise WaygridError(f"the floors must be a list of one Grid or more, not {quote(grids)}")
        return cls._of(stacked(floors))

    @property
    def depth(self) -> int:
        """The number of floors: the size along z, as `width` is along x and `height` along y."""
        return self._volume.depth

    @property
    def spacing(self) -> Spacing:
        """A voxel's size, `(dx, dy, dz)`."""
        return self._volume.spacing

    @overload
    def __getitem__(self, key: tuple[Index, Index, Index]) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: Slices | Mask) -> Costs: ...
    def __getitem__(self, key: CellLike | Slices | Mask) -> float | Costs:
        return editing.read(self._editor.terrain, key)

    def floor(self, z: int) -> Grid:
        """Copy one floor, with the links, blocks and real walls that are on it.

        Args:
            z: Which floor, from 0.

        Returns:
            A new flat grid, whose steps are measured in cells. It has this grid's rule if that is
            a flat one. Otherwise it has 4 moves, or 8 if this grid has diagonal ones.
        """
        from ._map.floors import on_floor, one_floor

        with self._state.lock:
            grid = Grid._of(one_floor(self._editor.terrain, self._real_walls, z))
        grid.start, grid.goal = on_floor(self._start, z), on_floor(self._goal, z)
        return grid

    def __str__(self) -> str:
        return Pictured._draw_text(self)

    def __repr__(self) -> str:
        return f"<Grid3D {size_in_words(self)}, {self.moves!r}>"

    @classmethod
    def _from_array(
        cls, array: ArrayLike, read: Callable[..., Any], moves: int | Moves, spacing: object
    ) -> Self:
        rule, sides = as_moves(moves), as_spacing(spacing)
        if isinstance(array, np.ndarray) and array.ndim == 3:  # before `read` makes a copy of it
            volume_for(array.shape, rule, sides)
        return cls._of(GridParts(read(array, axes=3), rule, spacing=sides))

    @property
    def _volume(self) -> Volume:
        volume = self._context.volume
        assert volume is not None
        return volume
