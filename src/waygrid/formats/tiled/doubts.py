"""Layers on which a map's collision data may not mean what it seems to."""

import math
import re

import numpy as np

from ..request import Request
from ..wording import listing, unsettled
from .frame import Frame
from .layers import Layer
from .marks import Marks
from .tilesets import ID_BITS, Tile, Tilesets

_SOUNDS_SOLID = re.compile(r"colli|obstacle|block|solid|\bwalls?$", re.IGNORECASE)


def check_layers(request: Request, frame: Frame, tilesets: Tilesets, layers: list[Layer]) -> None:
    """Refuse a map that has such a layer, unless the legend speaks of it or of what is on it."""
    legend, has_shapes = request.legend, any(tile.outlines for tile in tilesets)
    walls_are_given = legend is not None and legend.rest is not None
    shaped: dict[str, bool] = {}  # by layer, whether its shapes are in doubt
    for layer in layers:
        sounds_solid = not walls_are_given and _SOUNDS_SOLID.search(layer.path.replace("_", " "))
        if not (sounds_solid or has_shapes):
            continue
        gids = {int(gid) for _, ids in frame.tiles(layer) for gid in np.unique(ids & ID_BITS)} - {0}
        tiles = [tilesets[gid] for gid in gids] + [o.tile for o in layer.objects if o.tile]
        names = [*layer.names, *(name for tile in tiles for name in tile.names)]
        names += [name for thing in layer.objects for name in (thing.name, thing.kind)]
        marks = {layer.marks, *(tile.marks for tile in tiles), *(o.marks for o in layer.objects)}
        is_settled = marks != {Marks()} or (
            legend is not None
            and not np.isnan([legend.named(*names), *legend.listed(np.array([*gids]))]).all()
        )
        if with_shapes := [tile for tile in tiles if tile.outlines]:
            shaped[layer.path] = not is_settled and all(map(_is_slight, with_shapes))
        elif sounds_solid and not is_settled and (tiles or layer.objects):
            name = listing([layer.path])
            raise unsettled(
                f"the layer {name} may be walls, but it has no collision data",
                f"walls {name} if it is",
                "layer for each layer to read",
            )
    if len(shaped) > 1 and any(shaped.values()):
        slight = listing(path for path, is_in_doubt in shaped.items() if is_in_doubt)
        raise unsettled(
            f"it has collision shapes on {len(shaped)} layers ({listing(shaped)}), and those on "
            f"{slight} are so small that they may be things to pick up",
            "layer for each layer to read, with --walls for one that is solid all over,",
            "costs LAYER=1 to walk through a layer",
        )


def _is_slight(tile: Tile) -> bool:
    """Whether its shapes take up under half of it."""
    points = np.vstack([shape.points for shape in tile.outlines])
    return bool(2 * np.ptp(points, axis=0).prod() < math.prod(tile.size))
