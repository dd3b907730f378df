"""Works out which rectangle of Tiled's cells becomes the grid, and where each layer lies in it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...errors import WaygridError
from ..request import Request
from .chunks import Chunk, Ids
from .document import Json
from .layers import Layer
from .pricing import Pricing
from .projection import Projection
from .tilesets import ID_BITS

Window = tuple[slice, slice]


class Frame:
    """The grid's size, moves and placement.

    The grid is the map's own rectangle or, on an infinite map, the bounding box of its chunks. It
    follows the offset of the layers that hold most of the tiles. Other layers are moved by whole
    cells, and the grid grows if that pushes them off it. It does not grow for mere decoration.
    """

    def __init__(
        self, request: Request, source: Json, layers: list[Layer], pricing: Pricing
    ) -> None:
        self.layers, self.projection = layers, Projection(source)
        request.facts["Orientation"] = self.projection.orientation
        self.is_infinite = str(source.get("infinite")).lower() in ("1", "true")

        chunks = [chunk for layer in layers for chunk in self._chunks(layer)]
        if self.is_infinite and chunks:
            left, top = min(c.x for c in chunks), min(c.y for c in chunks)
            width = max(c.x + c.width for c in chunks) - left
            height = max(c.y + c.height for c in chunks) - top
        else:
            left, top, width, height = 0, 0, int(source["width"]), int(source["height"])
        self.size = request.size(width, height)
        if any(chunk.width > width or chunk.height > height for chunk in chunks):
            raise WaygridError(f"a layer is larger than the map of {width} x {height} cells")

        self._offset = self._main_offset()
        last = left + width - 1, top + height - 1
        corners = np.array([(left, top), last, *self._reach(pricing)], np.int64)
        self._left, self._top = corner = corners.min(axis=0).tolist()
        self.size = request.size(*(np.ptp(corners, axis=0) + 1).tolist())
        x, y = left - self._left, top - self._top
        self.own_window: Window = slice(y, y + height), slice(x, x + width)  # before it grew
        if self.is_infinite or any(corner):
            label = "Infinite" if self.is_infinite else "Origin"
            request.facts[label] = f"cell (0, 0) is Tiled's {tuple(corner)}"
        self.moves, self.placement = self.projection.lay_out(corner, self._offset)

    def tiles(self, layer: Layer) -> Iterator[tuple[Window, Ids]]:
        """Each chunk's part of the grid, and its ids there, with their flag bits."""
        width, height = self.size
        for left, top, ids in self._moved_chunks(layer):
            x, y = left - self._left, top - self._top
            ids = ids[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
            x, y = max(x, 0), max(y, 0)
            if ids.size:
                yield (slice(y, y + ids.shape[0]), slice(x, x + ids.shape[1])), ids

    def _chunks(self, layer: Layer) -> list[Chunk]:
        """The chunks that hold data. An infinite map's empty layer has one that only has a size."""
        return [chunk for chunk in layer.chunks if chunk.data or not self.is_infinite]

    def _main_offset(self) -> tuple[float, float]:
        """The offset that the most tiles have."""
        counts = Counter({layer.offset: 0 for layer in self.layers if layer.chunks})
        for layer in self.layers if len(counts) > 1 else []:
            for chunk in self._chunks(layer):
                counts[layer.offset] += int(np.count_nonzero(chunk.ids()))
        return max(counts, key=counts.__getitem__, default=(0.0, 0.0))

    def _moved_chunks(self, layer: Layer) -> Iterator[tuple[int, int, Ids]]:
        """The x, y and ids of each chunk, in Tiled's cells, after the layer's offset."""
        projection, offset = self.projection, np.subtract(layer.offset, self._offset)
        if projection.orientation in ("isometric", "staggered") and offset[0] == 0:
            offset[1] = 0  # straight up the screen is height: the layer is a storey, not a move
        steps = [projection.whole_cells(offset, parity).tolist() for parity in (0, 1)]
        for chunk in self._chunks(layer):
            ids = chunk.ids()
            if steps[0] == steps[1]:
                yield chunk.x + steps[0][0], chunk.y + steps[0][1], ids
                continue
            # On a staggered grid, the same offset is a different step from even and odd lines.
            rows, columns = np.ogrid[: chunk.height, : chunk.width]
            lines = rows + chunk.y if projection.stagger_axis else columns + chunk.x
            for parity, (dx, dy) in enumerate(steps):
                yield chunk.x + dx, chunk.y + dy, ids * (lines % 2 == parity)

    def _reach(self, pricing: Pricing) -> Iterator[tuple[int, int]]:
        """The corners of the moved tiles that the grid has to hold.

        Layers with the same offset are kept together, as they are a room's floor and its walls.
        """
        corners: dict[tuple[float, float], list[tuple[int, int]]] = {}
        needed = set()
        for layer in self.layers:
            # An old file may also give a layer an x and y in whole cells.
            has_position = not self.is_infinite and any(c.x or c.y for c in layer.chunks)
            if layer.offset == self._offset and not has_position:
                continue
            for x, y, ids in self._moved_chunks(layer):
                rows, columns = np.nonzero(ids)
                if rows.size:
                    first = (x + columns.min(), y + rows[0])
                    last = (x + columns.max(), y + rows[-1])
                    corners.setdefault(layer.offset, []).extend((first, last))
                gids = np.unique(ids[rows, columns] & ID_BITS).tolist()
                effects = (pricing.of_tile(layer, gid) for gid in gids)
                if any(effect.is_priced or effect.is_floor or effect.unclear for effect in effects):
                    needed.add(layer.offset)
        return (corner for offset in needed for corner in corners[offset])
