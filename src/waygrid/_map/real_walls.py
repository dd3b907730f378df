"""Tells the real walls of a grid for a large walker from the floor on which it does not fit.

`inflated` and `for_size` turn the floor beside each wall into wall too. A search need not know
the difference, but `snap` must: it may move a cell across such floor, never through a real wall.
"""

import base64
import math
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices
from ..errors import WaygridError
from ..moves import Moves, Offset
from . import lattice


class RealWalls(NamedTuple):
    """A wall of the grid is real unless it is `too_tight`, so this stays true after edits."""

    too_tight: NDArray[np.bool_]  # by cell index: it is a wall only because of the walker's size
    blocks: set[tuple[int, int]]  # the blocks of the original map, as cell indices

    def copy(self) -> "RealWalls":
        """Grids share their real walls. An edit of a live grid first copies them if it does."""
        return RealWalls(self.too_tight.copy(), set(self.blocks))

    def floor(self, terrain: Terrain, cells: Indices) -> Indices:
        """Those of the cells that are not real walls."""
        return cells[self.too_tight[cells] | (np.asarray(terrain).ravel()[cells] < math.inf)]

    def walk(
        self,
        terrain: Terrain,
        starts: list[int],
        reach: int,
        stop_at: Callable[[int], bool],
    ) -> Iterator[tuple[int, int]]:
        """A breadth-first search over the real floor, for up to `reach` steps.

        Steps are counted as for a range: to the cells that touch. A diagonal step is taken as two
        steps across sides, so that it cannot slip through a wall. Cells for which `stop_at` is
        true are entered but not left. Yields each cell once, with the cell that it came from.
        """
        has_diagonals = len(lattice.touching_steps(terrain.moves)) == 8
        met, frontier = set(starts), starts
        for _ in range(reach):
            steps = [
                (cell, direction, side)
                for cell in frontier
                for direction, side in self._sides(terrain, cell)
            ]
            if has_diagonals:  # directions come in opposite pairs, so this is a quarter turn
                steps += [
                    (side, second, corner)
                    for _, first, side in steps
                    for second, corner in self._sides(terrain, side)
                    if first // 2 != second // 2
                ]
            frontier = []
            for came_from, _, cell in steps:
                if cell not in met:
                    met.add(cell)
                    yield cell, came_from
                    if not stop_at(cell):
                        frontier.append(cell)
            if not frontier:
                return

    def _sides(self, terrain: Terrain, cell: int) -> Iterator[tuple[int, int]]:
        """The direction and index of each floor cell that can be reached across a side."""
        width, height, moves = terrain.width, terrain.height, terrain.moves
        row, column = divmod(cell, width)
        for direction, (dx, dy) in enumerate(_side_steps(moves)[column % 2, row % 2]):
            x = (column + dx) % width if "x" in moves.wrap else column + dx
            y = (row + dy) % height if "y" in moves.wrap else row + dy
            side = y * width + x
            on_map = 0 <= x < width and 0 <= y < height
            is_floor = on_map and (self.too_tight[side] or terrain.cost_at(side) < math.inf)
            if is_floor and (cell, side) not in self.blocks:
                yield direction, side

    def encoded(self) -> dict[str, Any]:
        """As plain data, for a pickle or the header of a saved grid."""
        return {"too_tight": encode_mask(self.too_tight), "blocks": sorted(self.blocks)}

    @classmethod
    def decoded(cls, data: Any, size: int) -> Self:
        """The opposite of `encoded`, for a grid of `size` cells."""
        try:
            return cls(decode_mask(data["too_tight"], size), {(a, b) for a, b in data["blocks"]})
        except (ValueError, TypeError, LookupError):
            raise WaygridError(
                "the saved grid is damaged: its real_walls do not describe its cells"
            ) from None


def encode_mask(mask: NDArray[np.bool_]) -> str:
    """A mask as text: a bit for each cell, compressed, in base 64."""
    return base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()


def decode_mask(text: Any, size: int) -> NDArray[np.bool_]:
    """The opposite of `encode_mask`, as a flat array of `size` cells."""
    length = (size + 7) // 8
    try:
        bits = zlib.decompressobj().decompress(base64.b64decode(text), length + 1)
    except (ValueError, TypeError, zlib.error):
        bits = b""
    if len(bits) != length:
        raise WaygridError("the saved grid is damaged: a mask in it does not fit its cells")
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=size).astype(bool)


@lru_cache(maxsize=16)
def _side_steps(moves: Moves) -> dict[tuple[int, ...], list[Offset]]:
    """The steps to the cells that share a side, by whether x and y are odd."""
    if moves.kind != "hex":
        moves = Moves.staggered(moves.layout) if moves.layout else Moves()
    return {odd: lattice.offsets_from(moves, *odd) for odd in product((0, 1), repeat=2)}
