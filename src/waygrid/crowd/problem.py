"""The question that `plan_crowd` is asked, and the checks on it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._grid_access import AnyGrid, unit_size
from .._inputs.cells import CellLike, cell_in, index_of, is_dict, refuse_dict
from .._inputs.scalars import count, is_many, switch
from ..errors import WaygridError, quote
from .footprints import Geometry
from .inputs import Cells, as_seed, grid_for, no_room, terrain_of, why_closed


class Problem(NamedTuple):
    grids: list[AnyGrid]  # a layer for each size of unit, the smallest first. No edit reaches them
    layers: NDArray[np.intp]  # by unit
    sizes: NDArray[np.int32]
    starts: Cells
    goals: Cells
    assign: bool
    following: bool
    seed: int

    @property
    def terrain(self) -> Terrain:
        """That of the smallest units, which can go wherever the others can."""
        return terrain_of(self.grids[0])

    @property
    def geometry(self) -> Geometry:
        return Geometry.of(self.grids[0])

    @property
    def has_bodies(self) -> bool:
        """Whether any unit is larger than a cell."""
        return bool((self.sizes > 1).any())

    @property
    def no_plan(self) -> Cells:
        return np.empty((0, len(self.starts)), np.int32)


class EndError(WaygridError):
    """A bad start or goal. `rows` has its index, after that of any other with which it clashes."""

    def __init__(self, message: str, *rows: int) -> None:
        super().__init__(message)
        self.rows = rows


def read_problem(
    grid: AnyGrid,
    starts: Iterable[CellLike],
    goals: Iterable[CellLike],
    sizes: object,
    assign: object,
    following: object,
    seed: object,
) -> Problem:
    """Check the arguments of `plan_crowd`. An error names the unit, counting from 0."""
    assign, following = switch(assign, "assign"), switch(following, "following")
    first, last = _Ends(grid, starts, "start", True), _Ends(grid, goals, "goal", not assign)
    units, spare = len(first.cells), len(last.cells) - len(first.cells)
    if spare < 0 or (spare and not assign):
        raise WaygridError(
            f"each unit needs a start and a goal, but there are {units} starts "
            f"and {len(last.cells)} goals"
        )
    sides = _as_sizes(sizes, units, unit_size(grid))
    grids = {side: grid_for(grid, side) for side in sorted(set(sides))}
    first.check_bodies(sides, grids)
    if not spare:  # or else a goal that is of no use can be left out
        last.check_bodies([min(grids, default=1)] * units if assign else sides, grids)
    return Problem(
        list(grids.values()) or [grid],
        np.searchsorted(list(grids), sides),
        np.array(sides, np.int32),
        first.cells,
        last.cells,
        assign,
        following,
        as_seed(seed),
    )


def _as_sizes(sizes: object, units: int, least: int) -> list[int]:
    given = sizes.tolist() if isinstance(sizes, np.ndarray) else sizes
    if not is_many(given) or is_dict(given) or isinstance(given, (set, frozenset)):
        return [least if given is None else max(count(given, "sizes", 1), least)] * units
    sides = [count(side, f"the size of unit {unit}", 1) for unit, side in enumerate(given)]
    if len(sides) != units:
        raise WaygridError(
            f"sizes must be one number, or one for each of the {units} units, not {quote(sizes)}"
        )
    return [max(side, least) for side in sides]


class _Ends:
    """The starts or the goals, which are open cells and all differ."""

    def __init__(
        self, grid: AnyGrid, cells: Iterable[CellLike], role: str, are_owned: bool
    ) -> None:
        self._grid, self._role, self._are_owned = grid, role, are_owned
        refuse_dict(cells, role)
        listed = cells.tolist() if isinstance(cells, np.ndarray) else cells
        if isinstance(listed, (set, frozenset)) or not is_many(listed):
            order = "in the units' order" if are_owned else "to which the assignment can refer"
            form = "(x, y)" if grid._volume is None else "(x, y, z)"
            raise WaygridError(
                f"the {role}s must be a list of {form} cells {order}, not {quote(cells)}"
            )
        terrain = terrain_of(grid)
        rows: dict[int, int] = {}
        for row, cell in enumerate(listed):
            try:
                index = index_of(cell, terrain, self._name(row))
            except WaygridError as error:
                raise EndError(str(error), row) from None
            if not terrain.is_open(index):
                size = unit_size(grid)
                fault = f"is {why_closed(terrain, index)}" if size == 1 else no_room(size)
                raise EndError(f"{self._describe(row, index)} {fault}", row)
            if (other := rows.setdefault(index, row)) != row:
                both = f"unit {other} and unit {row} have the same {role}"
                both = both if are_owned else f"goals {other} and {row} are the same cell"
                message = f"{both}, {cell_in(grid, index)}: each needs its own"
                raise EndError(message, other, row)
        self.cells: Cells = np.array(list(rows), np.int32)

    def check_bodies(self, sizes: list[int], grids: dict[int, AnyGrid]) -> None:
        if max(sizes, default=1) == 1:
            return
        cells = self.cells.tolist()
        for row, (cell, size) in enumerate(zip(cells, sizes, strict=True)):
            if not terrain_of(grids[size]).is_open(cell):
                raise EndError(f"{self._describe(row, cell)} {no_room(size)}", row)
        if rows := Geometry.of(self._grid).overlap(self.cells, np.array(sizes)):
            a, b = rows
            raise EndError(
                f"{self._describe(b, cells[b])} is too near {self._describe(a, cells[a])} for "
                f"units of size {sizes[b]} and {sizes[a]}: their bodies would overlap",
                *rows,
            )

    def _name(self, row: int) -> str:
        return f"{self._role} of unit {row}" if self._are_owned else f"goal at index {row}"

    def _describe(self, row: int, cell: int) -> str:
        return f"the {self._name(row)}, {cell_in(self._grid, cell)},"
