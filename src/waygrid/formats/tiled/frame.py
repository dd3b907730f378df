"""A map's geometry: its size, its kind of grid, and where its cells and objects lie."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...errors import WaygridError, quote
from ...moves import LAYOUTS, Moves
from ...placement import Placement, Point
from ..request import Request
from . import encodings, shapes
from .document import Json
from .layers import Chunk, Layer, Thing
from .shapes import Outline

Window = tuple[slice, slice]

_ORIENTATIONS = ("orthogonal", "isometric", "oblique", "staggered", "hexagonal")


class Frame:
    def __init__(self, request: Request, source: Json, layers: list[Layer]) -> None:
        self.orientation = source.get("orientation", "orthogonal")
        if self.orientation not in _ORIENTATIONS:
            raise WaygridError(f"the orientation {quote(self.orientation)} is not one of Tiled's")
        self.tile_size = float(source["tilewidth"]), float(source["tileheight"])
        if not all(0 < side < 1e9 for side in self.tile_size):
            raise WaygridError(f"a tile's size must be above 0, not {self.tile_size}")
        request.facts["Orientation"] = self.orientation

        self.is_infinite = str(source.get("infinite")).lower() in ("1", "true")
        chunks = [chunk for layer in layers for chunk in self._chunks(layer)]
        self._left = self._top = 0
        if self.is_infinite and chunks:
            self._left, self._top = min(c.x for c in chunks), min(c.y for c in chunks)
            width = max(c.x + c.width for c in chunks) - self._left
            height = max(c.y + c.height for c in chunks) - self._top
            request.facts["Infinite"] = f"cell (0, 0) is Tiled's {(self._left, self._top)}"
        else:
            width, height = int(source["width"]), int(source["height"])
        self.size = request.size(width, height)
        if any(chunk.width > width or chunk.height > height for chunk in chunks):
            raise WaygridError(f"a layer is larger than the map of {width} x {height} cells")

        # An offset that all the tiles share moves the whole grid.
        offsets = {layer.offset for layer in layers if layer.chunks}
        self._offset = offsets.pop() if len(offsets) == 1 else (0.0, 0.0)
        self.moves, self.placement = self._lay_out(source)

    def tiles(self, layer: Layer) -> Iterator[tuple[Window, NDArray[np.uint32]]]:
        """Each chunk's part of the map, and its ids there."""
        dx = dy = 0
        if self.orientation == "orthogonal":
            dx, dy = np.rint(np.subtract(layer.offset, self._offset) / self.tile_size).astype(int)
        for chunk in self._chunks(layer):
            ids = encodings.decode(layer.source, chunk.data, chunk.width, chunk.height)
            x, y = chunk.x - self._left + dx, chunk.y - self._top + dy
            ids = ids[max(-y, 0) : max(self.size[1] - y, 0), max(-x, 0) : max(self.size[0] - x, 0)]
            x, y = max(x, 0), max(y, 0)
            if ids.size:
                yield (slice(y, y + ids.shape[0]), slice(x, x + ids.shape[1])), ids

    def outlines(self, layer: Layer, thing: Thing, *, whole: bool = False) -> list[Outline]:
        """Where the object is. A tile is where its collision shapes are, unless `whole`."""
        source, tile = thing.source, thing.tile
        if tile is None:
            found = [shapes.outline(source)]
        elif self.orientation == "isometric":  # its picture stands upright on one point
            found = [shapes.box(0, 0).placed(source).moved((-1e-3, -1e-3))]
        else:
            parts, natural = tile.flipped(int(source["gid"]))
            width = shapes.finite(source, "width") or natural[0]
            height = shapes.finite(source, "height") or natural[1]
            if whole or not parts or not all(natural):
                parts = [shapes.box(width, height)]
            else:
                parts = [part.scaled((width / natural[0], height / natural[1])) for part in parts]
            across, down = _anchor(tile.alignment)
            corner = tile.offset[0] - across * width, tile.offset[1] - down * height
            found = [part.moved(corner).placed(source) for part in parts]
        return [shape.moved(self._in_pixels(layer.offset)) for shape in found]

    def middle(self, layer: Layer, thing: Thing) -> Point:
        points = self.outlines(layer, thing, whole=True)[0].points
        x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).round(6).tolist()
        return x, y

    def _chunks(self, layer: Layer) -> list[Chunk]:
        """An infinite map's empty layer still declares a size."""
        return [chunk for chunk in layer.chunks if chunk.data or not self.is_infinite]

    def _in_pixels(self, offset: Point) -> Point:
        """An offset is on the screen, but an isometric map's pixels run along its grid."""
        if self.orientation != "isometric":
            return offset
        across = offset[0] * self.tile_size[1] / self.tile_size[0]
        return offset[1] + across, offset[1] - across

    def _lay_out(self, source: Json) -> tuple[Moves, Placement]:
        (width, height), (x, y) = self.tile_size, self._in_pixels(self._offset)
        if self.orientation not in ("staggered", "hexagonal"):
            width = height if self.orientation == "isometric" else width
            transform = width, 0, x + self._left * width, 0, height, y + self._top * height
            return Moves(), Placement(transform, "pixels")

        by_rows = source.get("staggeraxis", "y") == "y"
        # Tiled takes parity from its own coordinates, and ours start at the first chunk.
        first = self._top if by_rows else self._left
        is_odd = (source.get("staggerindex", "odd") == "odd") == (first % 2 == 0)
        name = f"{'odd' if is_odd else 'even'}-{'r' if by_rows else 'q'}"
        layout = next(layout for layout in LAYOUTS if layout == name)
        is_hex = self.orientation == "hexagonal"
        length = height if by_rows else width
        side = min(max(shapes.finite(source, "hexsidelength"), 0), length) if is_hex else 0
        pitch = (length + side) / 2
        a, e = (width, pitch) if by_rows else (pitch, height)
        x, y = x + self._left * a + (width - a) / 2, y + self._top * e + (height - e) / 2
        placement = Placement((a, 0, x, 0, e, y), "pixels", stagger=layout, tip=length / 2 / pitch)
        return Moves.hex(layout) if is_hex else Moves.staggered(layout), placement


def _anchor(alignment: str) -> Point:
    """The point of a tile object that its x and y give, as shares of its size."""
    alignment = "bottomleft" if alignment == "unspecified" else alignment
    return (
        0 if "left" in alignment else 1 if "right" in alignment else 0.5,
        0 if "top" in alignment else 1 if "bottom" in alignment else 0.5,
    )
