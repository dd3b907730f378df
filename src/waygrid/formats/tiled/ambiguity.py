"""Ambiguity checks: they refuse a map whose walls cannot be found without a guess.

Each error says what the map holds, and names the option that settles it.
"""

import math
import re

import numpy as np

from ..request import Request
from ..values import distinct
from ..wording import Unsettled, listing, unsettled
from .chunks import Ids
from .frame import Frame
from .layers import Layer
from .marks import Unclear
from .pricing import Effect
from .tilesets import ID_BITS, Tile, Tilesets

_SOUNDS_SOLID = re.compile(r"colli|obstacle|block|solid|\bwalls?$", re.IGNORECASE)


def no_collision_data(tilesets: Tilesets, layers: list[Layer], top_ids: Ids) -> Unsettled:
    """The error for a map that says nothing about walls."""
    if unclear := [item for tile in tilesets for item in tile.marks.unclear]:
        return _unclear_value(unclear)
    holds = f"its layers are: {listing(layer.path for layer in layers)}"
    if top_ids.any():
        holds += f"; its tile ids are: {distinct(top_ids[top_ids != 0])}"
    if names := dict.fromkeys(name for tile in tilesets for name in tile.names):
        holds += f"; its terrains and classes are: {listing(names)}"
    return unsettled(
        f"it has no collision data to say what is a wall ({holds})",
        "walls with the names or ids of the walls",
        "costs",
    )


def check_values(request: Request, effects: list[Effect]) -> None:
    """Refuse a map that uses a property such as collision=full, unless the options settle it.

    They settle one tile or object by naming it, and the others by pricing "the rest". But a list
    of walls that names none of those tiles was written without them in mind, so it only settles
    what is unclear about costs.
    """
    unclear = [item for effect in effects if not effect.is_named for item in effect.unclear]
    legend = request.legend
    if legend is not None and legend.rest is not None:
        is_aware = any(e.is_named and not item.is_cost for e in effects for item in e.unclear)
        if is_aware or request.walls is None or request.walkable is not None:
            return
        unclear = [item for item in unclear if not item.is_cost]
    if unclear:
        raise _unclear_value(unclear)


def _unclear_value(unclear: list[Unclear]) -> Unsettled:
    first, keys = unclear[0], dict.fromkeys(item.key for item in unclear)
    wanted = "a number, and not a negative one" if first.is_cost else "true or false"
    owner, value = listing([first.owner]), listing([first.value])
    holds = f"{first.name} on {owner} is {value}, but must be {wanted}"
    if len(keys) > 1:
        holds += f" (all such values are: {listing(keys)})"
    as_ground = f"costs {listing([f'{first.key}=1'])} if that is plain ground"
    if first.is_cost:
        return unsettled(holds, as_ground, "layer for each layer to read")
    return unsettled(holds, f"walls {listing([first.key])} if that is a wall", as_ground)


def check_layers(request: Request, frame: Frame, tilesets: Tilesets, layers: list[Layer]) -> None:
    """Refuse a map with a layer that may not mean what it seems to.

    That is an unmarked layer whose name suggests walls, or one of several layers with collision
    shapes whose shapes are all as small as coins. A layer is settled if it or anything on it has
    marks, or is named in the options.
    """
    legend, has_shapes = request.legend, any(tile.outlines for tile in tilesets)
    walls_are_given = legend is not None and legend.rest is not None
    shaped: dict[str, bool] = {}  # by layer, whether its shapes are ambiguous
    for layer in layers:
        sounds_solid = not walls_are_given and _SOUNDS_SOLID.search(layer.path.replace("_", " "))
        if not (sounds_solid or has_shapes):
            continue
        gids = {int(gid) for _, ids in frame.tiles(layer) for gid in np.unique(ids & ID_BITS)} - {0}
        tiles = [tilesets[gid] for gid in gids] + [o.tile for o in layer.objects if o.tile]
        names = [*layer.names, *(name for tile in tiles for name in tile.names)]
        names += [name for item in layer.objects for name in (item.name, item.kind)]
        marks = {layer.marks, *(tile.marks for tile in tiles), *(o.marks for o in layer.objects)}
        is_marked = any(m.is_collision_data or m.unclear for m in marks)
        is_settled = is_marked or (
            legend is not None
            and not np.isnan([legend.named(*names), *legend.listed(np.array([*gids]))]).all()
        )
        if with_shapes := [tile for tile in tiles if tile.outlines]:
            may_be_coins = all(map(_has_small_shapes, with_shapes)) and not any(
                m.bridge for m in marks
            )
            shaped[layer.path] = may_be_coins and not is_settled
        elif sounds_solid and not is_settled and (tiles or layer.objects):
            name = listing([layer.path])
            raise unsettled(
                f"the layer {name} may be walls, but it has no collision data",
                f"walls {name} if it is",
                "layer for each layer to read",
            )
    if len(shaped) > 1 and any(shaped.values()):
        small = listing(path for path, is_ambiguous in shaped.items() if is_ambiguous)
        raise unsettled(
            f"it has collision shapes on {len(shaped)} layers ({listing(shaped)}), and those on "
            f"{small} are so small that they may be things to pick up",
            "layer for each layer to read, with --walls for one that is solid all over,",
            "costs LAYER=1 to walk through a layer",
        )


def _has_small_shapes(tile: Tile) -> bool:
    """Whether the box round a tile's shapes is under half of its picture."""
    points = np.vstack([shape.points for shape in tile.outlines])
    return bool(2 * np.ptp(points, axis=0).prod() < math.prod(tile.size))
