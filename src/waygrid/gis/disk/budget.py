"""Reads a limit on memory, and shares it out between tiles, strips and GDAL's cache."""

import math
import re
from typing import NamedTuple, Self

from ..._inputs.scalars import whole
from ...errors import WaygridError, quote
from ...formats.band import Window

_SIZE = re.compile(r"\s*(\d{1,15}(?:[.,]\d{1,2})?|\d*\.\d+)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)
_LEAST = 100_000  # bytes; a smaller number was surely meant in another unit

_INTERPRETER = 150_000_000  # bytes that Python, NumPy and GDAL take before there is any raster
_BYTES_PER_TILE_CELL = 160  # for its ground, its grid, its search, and the costs old and new
_BYTES_PER_FACTOR = 8
_BYTES_PER_STRIP_CELL = 80  # for its stored values, and the copies that pricing makes
_BYTES_PER_SENT_CELL = 64  # for the ground of a tile that is on a cluster, and its answer
_SMALLEST_TILE = 16
_LARGEST_TILE = 768  # each return to a larger one would repeat more work than it saves
_LEAST_TO_STRAIGHTEN = 1 << 17  # cells: little beside the interpreter
_LARGEST_STRIP = 1 << 24  # cells
_LARGEST_CACHE = 1 << 28


class Budget(NamedTuple):
    """The bytes that are left for the raster. The steps of the job use them one after another."""

    spare: int
    per_tile_cell: int = _BYTES_PER_TILE_CELL

    @classmethod
    def of(cls, memory: object) -> Self:
        """Read a limit such as "300MB". One too low for Python itself still makes tiles smaller."""
        limit = whole(memory)
        if isinstance(memory, str) and (found := _SIZE.fullmatch(memory)):
            unit = (1024 if found[3] else 1000) ** ("kmgt".index(found[2].lower()) + 1)
            limit = int(float(found[1].replace(",", ".")) * unit)
        elif isinstance(memory, str) and re.fullmatch("[0-9]{1,18}", memory):
            limit = int(memory)
        if limit is None or limit < _LEAST:
            raise WaygridError(
                f"memory must be a size from 100kB up, as in 500MB or 2GB, not {quote(memory)}"
            )
        return cls(max(limit - _INTERPRETER, limit // 8))

    def with_slope_function(self, step_count: int) -> Self:
        """Allow for the factor of each step from each cell, which a tile's grid then holds."""
        return self._replace(per_tile_cell=_BYTES_PER_TILE_CELL + _BYTES_PER_FACTOR * step_count)

    @property
    def tile_side(self) -> int:
        """The cells along a tile, without its halo. It is even, as shoved rows need."""
        side = math.isqrt(self.spare // self.per_tile_cell) // _SMALLEST_TILE * _SMALLEST_TILE
        return min(max(side, _SMALLEST_TILE), _LARGEST_TILE)

    @property
    def cells_to_straighten(self) -> int:
        """The most cells of the one grid on which a traced route is straightened."""
        return max(self.spare // self.per_tile_cell, _LEAST_TO_STRAIGHTEN)

    @property
    def tiles_in_flight(self) -> int:
        """How many tiles may be on a cluster at once."""
        return max(self.spare // (_BYTES_PER_SENT_CELL * self.tile_side**2), 2)

    @property
    def gdal_cache(self) -> int:
        """The bytes for GDAL's cache, which would otherwise be 5% of the machine's memory."""
        return min(max(self.spare // 8, 1 << 20), _LARGEST_CACHE)

    def strips(self, width: int, height: int) -> list[Window]:
        """Cut a map into windows of whole rows: a power of two of them, as a TIFF's blocks have."""
        rows = min(self.spare // _BYTES_PER_STRIP_CELL, _LARGEST_STRIP) // width
        return cut_up(width, height, width, 1 << max(rows.bit_length() - 1, 0))


def cut_up(width: int, height: int, across: int, down: int) -> list[Window]:
    """Cut a map into windows of at most this size, in reading order."""
    corners = ((x, y) for y in range(0, height, down) for x in range(0, width, across))
    return [Window(x, y, min(across, width - x), min(down, height - y)) for x, y in corners]
