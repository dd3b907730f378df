"""Works out where on the ground an object or a tile lies, by following how Tiled draws it.

On an orthogonal map a picture lies flat, and covers what is under it. Where cells are diamonds or
hexagons, a picture is mostly height: one that is about a cell wide stands on one cell, however tall
it is, and only a wider one is taken to cover more.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...placement import Point, Points
from . import shapes
from .frame import Frame
from .layers import MapObject
from .projection import Projection
from .shapes import Outline
from .tilesets import Tile

# The flag bits of a global id. On a hexagonal map, the last two turn a tile by 60 and 120 degrees.
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28

_WIDE = 1.5  # cells: a picture is often a little wider than its cell, to overlap its neighbours
_SPILL = 0.25  # cells: how far a roughly drawn shape may stick out of a tile that fits its cell
_INSIDE = 1e-3  # pixels: a picture stands on a corner of the grid, and belongs to the cell above


def under_object(frame: Frame, item: MapObject, *, whole: bool) -> Iterator[NDArray[np.int64]]:
    """The cells under each of an object's outlines."""
    for shape in _outlines(frame.projection, item, whole=whole):
        yield shapes.cover(shape, frame.placement, frame.size)


def _outlines(projection: Projection, item: MapObject, *, whole: bool) -> list[Outline]:
    """An object's outlines in pixels. A tile's are its collision shapes, unless `whole`."""
    tile = item.tile
    if tile is None:
        drawn = [shapes.outline(item.source).transformed(projection.to_screen)]
    else:
        size, corner = _picture_box(projection, item, tile)
        has_shapes = bool(tile.outlines) and not whole
        is_wide = size[0] >= _WIDE * projection.tile_size[0]
        if projection.orientation != "isometric" or (
            has_shapes and (is_wide or tile.isometric_grid)
        ):
            flags = int(item.source["gid"])
            drawn = [s.moved(corner) for s in _on_picture(projection, tile, flags, size, whole)]
        else:  # the diamond of ground that a wide picture stands on, or else its foot
            side = size[0] * projection.tile_size[1] / projection.tile_size[0] if is_wide else 0
            base = shapes.box(-side, -side).transformed(projection.to_screen)
            drawn = [base.moved(_foot(projection, item, tile))]
    return [_placed(projection, item, shape) for shape in drawn]


def position(projection: Projection, item: MapObject) -> Point:
    """The point that an object stands for: its middle, or the foot of an isometric picture."""
    if item.tile is not None and projection.orientation == "isometric":
        foot = shapes.box(0, 0).moved(_foot(projection, item, item.tile))
        shape = _placed(projection, item, foot)
    else:
        shape = _outlines(projection, item, whole=True)[0]
    x, y = shape.middle.round(6).tolist()
    return x, y


def of_tile(frame: Frame, tile: Tile, flags: int, parity: int, whole: bool) -> NDArray[np.int64]:
    """The steps from a tile's cell to the cells under its collision shapes, or its `whole` picture.

    On a staggered grid they depend on the `parity` of the tile's row or column.
    """
    projection, placement = frame.projection, frame.placement
    size = np.array(projection.tile_size if tile.fills_cell else tile.size)
    is_on_ground = (tile.isometric_grid and not whole) or size[0] >= _WIDE * projection.tile_size[0]
    if not (projection.has_square_cells or is_on_ground):
        step = projection.whole_cells(tile.offset * _scale(tile, size), parity, placement)
        return step[np.newaxis]

    corner = projection.bottom_left - (0, size[1])
    outlines = [
        shape.moved(corner).transformed(projection.to_pixels)
        for shape in _on_picture(projection, tile, flags, size, whole)
    ]
    cell_size = np.array(placement.transform)[[0, 4]]
    reach = np.abs(np.vstack([shape.points for shape in outlines])).max(axis=0) / cell_size
    fits_its_cell = not any(tile.offset) and (size <= projection.tile_size).all()
    if not projection.is_staggered and (reach.round(6) <= 0.5 + _SPILL * fits_its_cell).all():
        return np.zeros((1, 2), np.int64)
    # Rasterize round a cell of the same parity that is far enough from the edges.
    home = 2 * np.ceil(np.minimum(reach + 1, frame.size) / 2).astype(np.int64) + parity
    centre, (width, height) = placement.to_world(home), (2 * home + 1).tolist()
    cells = [shapes.cover(shape.moved(centre), placement, (width, height)) for shape in outlines]
    steps: NDArray[np.int64] = np.unique(np.vstack(cells), axis=0) - home
    return steps


def _scale(tile: Tile, size: Points) -> Points:
    """How much a tile's picture is enlarged to be drawn at this size."""
    scale: Points = size / tile.size
    return np.full(2, scale.min()) if tile.keeps_aspect else scale


def _on_picture(
    projection: Projection, tile: Tile, flags: int, size: Points, whole: bool
) -> list[Outline]:
    """A tile's collision shapes, or its whole picture, from the top left of a box of this size.

    The picture is scaled, flipped and turned about its centre. Its tileset's offset is scaled
    with it, but is not flipped.
    """
    scale = _scale(tile, size)
    centre = size / 2 + tile.offset * scale
    mirror = np.diag([-1 if flags & _FLIP_X else 1, -1 if flags & _FLIP_Y else 1])
    if projection.orientation == "hexagonal":
        degrees = 60 * bool(flags & _FLIP_DIAGONAL) + 120 * bool(flags & _TURN_120)
        turn = mirror @ shapes.rotation(degrees)
    elif flags & _FLIP_DIAGONAL:
        turn = mirror[::-1]  # x and y change places first
        centre += (size[1] - size[0]) / 2  # which must not move the bottom left corner
    else:
        turn = mirror
    parts = tile.outlines if tile.outlines and not whole else [shapes.box(*tile.size)]
    return [
        part._replace(zoom=max(float(scale.max()), 1.0))
        .moved(np.divide(tile.size, -2))
        .transformed(np.diag(scale) @ turn)
        .moved(centre)
        for part in parts
    ]


def _picture_box(projection: Projection, item: MapObject, tile: Tile) -> tuple[Points, Points]:
    """A tile object's size, and its top left corner on the screen from its own x and y."""
    width, height = shapes.pair(item.source, "width", "height")
    size = np.array([width or tile.size[0], height or tile.size[1]])
    alignment = tile.alignment
    if alignment == "unspecified":
        alignment = "bottom" if projection.orientation == "isometric" else "bottomleft"
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    return size, -size * (across, down)


def _foot(projection: Projection, item: MapObject, tile: Tile) -> Points:
    """The bottom centre of an isometric picture, on the screen from the object's x and y.

    A tileset's offset counts in whole cells. A smaller one only seats the picture on its cell.
    """
    size, corner = _picture_box(projection, item, tile)
    scale = _scale(tile, size)
    step = projection.whole_cells(tile.offset * scale)
    offset = step * projection.tile_size[1] @ projection.to_screen
    foot: Points = corner + size / 2 + (0, tile.size[1] * scale[1] / 2 - _INSIDE) + offset
    return foot


def _placed(projection: Projection, item: MapObject, drawn: Outline) -> Outline:
    """An outline on the screen, rotated about the object's x and y, and moved there in pixels."""
    turned = drawn.transformed(shapes.rotation(shapes.finite(item.source, "rotation")))
    in_pixels = turned.moved(item.offset).transformed(projection.to_pixels)
    return in_pixels.moved(shapes.pair(item.source, "x", "y"))
