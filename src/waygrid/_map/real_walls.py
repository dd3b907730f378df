"""Tells the real walls of a grid for a large walker from the floor on which it does not fit.

`inflated` and `for_size` turn the floor beside each wall into wall too. A search need not know
the difference, but `snap` must: it may move a cell across such floor, never through a real wall.
"""

import base64
import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core.geometry.real_floor import FloorFlood
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices
from .._inputs.scalars import count
from .._inputs.volume import Volume
from ..errors import WaygridError
from .passages import Pair


class RealWalls(NamedTuple):
    """A wall of the grid is real unless it is `too_tight`, so this stays true after edits."""

    too_tight: NDArray[np.bool_]  # by cell index: it is a wall only because of the walker's size
    blocks: set[tuple[int, int]]  # the blocks of the original map, as cell indices
    size: int = 1  # the side of a square walker, in cells

    @classmethod
    def of(
        cls, too_tight: NDArray[np.bool_], blocks: Iterable[Pair], volume: Volume | None = None
    ) -> Self:
        """From a `[y, x]` or `[z, y, x]` mask, and pairs of cells."""
        strides = 1, too_tight.shape[-1], volume.per_floor if volume else 0

        def index(cell: tuple[int, ...]) -> int:
            return sum(at * stride for at, stride in zip(cell, strides, strict=False))

        by_index = volume.by_index(too_tight, False) if volume else too_tight.ravel()
        return cls(by_index, {(index(a), index(b)) for a, b in blocks})

    def copy(self) -> "RealWalls":
        """Grids share their real walls. An edit of a live grid first copies them if it does."""
        return RealWalls(self.too_tight.copy(), set(self.blocks), self.size)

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
        or three across sides, so that it cannot slip through a wall. Cells for which `stop_at` is
        true are entered but not left. Yields each cell once, with the cell that it came from.
        """
        flood = FloorFlood(terrain, self.too_tight.view(np.uint8), self.blocks, starts)
        dead_ends: set[int] = set()
        for _ in range(reach):
            if not (ring := flood.next_ring(dead_ends)):
                return
            yield from ring
            dead_ends = {cell for cell, _ in ring if stop_at(cell)}

    def encoded(self) -> dict[str, Any]:
        """As plain data, for a pickle or the header of a saved grid."""
        data = {"too_tight": encode_mask(self.too_tight), "blocks": sorted(self.blocks)}
        return data | {"size": self.size} if self.size > 1 else data

    @classmethod
    def decoded(cls, data: Any, size: int) -> Self:
        """The opposite of `encoded`, for a grid of `size` cells."""
        try:
            too_tight = decode_mask(data["too_tight"], size)
            side = count(data.get("size", 1), "size", least=1)
            return cls(too_tight, {(a, b) for a, b in data["blocks"]}, side)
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
