"""Reads a ROS occupancy map: a YAML file that gives the scale and thresholds, and an image.

It follows nav2's map_server, but for one thing: the grey that map savers write for unexplored
space is never free, even under the `free_thresh` of 0.25 that some of those savers wrote.
"""

import math
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from .._grid_access import GridParts, grid_from
from .._inputs.costs import WALL
from .._world.occupancy import Reading
from .._world.ros_messages import as_decimal
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from ..placement import Placement
from . import cost_table, pixels
from .files import expecting, naming, read_text
from .request import Request

_MAX_BYTES = 1 << 16
_UNKNOWN, _FREE, _OCCUPIED = -1, 0, 100
_UNEXPLORED = 205  # the grey that map savers write for unknown space
_SAVED_GREYS = (0, _UNEXPLORED, 254, 255)  # all that a saver writes, and an editor's white
_NEGATE = dict.fromkeys(("0", "false", "no", "off", "n"), False) | dict.fromkeys(
    ("1", "true", "yes", "on", "y"), True
)


def read(request: Request) -> Grid:
    """Open a ROS map as a grid, with 8 moves and a placement in metres."""
    unknown = WALL if request.unknown is None else cost_table.cost_of(request.unknown, "unknown")
    if request.file.stat().st_size > _MAX_BYTES:
        raise WaygridError(f"a ROS map's YAML file has at most {_MAX_BYTES:,} bytes")
    with expecting("ROS map", yaml.YAMLError):
        # The base loader makes only strings, lists and dicts, whatever the file's tags say.
        text = read_text(request.file).expandtabs().replace("%YAML:", "%YAML ")
        fields = yaml.load(text, yaml.BaseLoader)
        if not isinstance(fields, dict):
            raise WaygridError("not a ROS map, which has the fields image, resolution and origin")
        path = request.companion(_word(fields["image"], "image"))
        resolution = as_decimal(_number(fields["resolution"], "resolution"))
        if resolution <= 0:
            raise WaygridError(f"the resolution must be above 0, not {resolution:g}")
        if not isinstance(fields["origin"], list) or len(fields["origin"]) != 3:
            raise WaygridError(f"the origin must be [x, y, yaw], not {quote(fields['origin'])}")
        x, y, yaw = (_number(value, "origin") for value in fields["origin"])
        mode = _word(fields.get("mode", "trinary"), "mode").lower()
        negate = mode != "raw" and _negate(fields)
        occupancy = _occupancy(fields, mode)

    with naming(path):
        image = pixels.decode(path, request).image
    greys, white = pixels.greys(image)
    if white > 255:  # to the nearest 8-bit level, as 65535 is 255 * 257
        greys = (greys.astype(np.uint32) + 128) // 257
    if negate:
        greys = 255 - greys
    # In a map of graded costs, 205 is a grey like any other.
    is_thresholded = mode == "trinary" or (mode == "scale" and np.isin(greys, _SAVED_GREYS).all())
    if is_thresholded and occupancy[_UNEXPLORED] == _FREE:
        occupancy[_UNEXPLORED] = _UNKNOWN
    prices, _ = Reading("occupancy", wall_from=_OCCUPIED, unknown=unknown).price(occupancy)
    costs, is_unknown = prices[greys], (occupancy == _UNKNOWN)[greys]
    if mode != "raw" and (alpha := pixels.opacities(image)) is not None:
        costs[alpha < 255], is_unknown[alpha < 255] = unknown, True
    request.facts |= {"Image": path.name, "Mode": mode}
    if occupancy[_UNEXPLORED] == _UNKNOWN and (count := np.count_nonzero(greys == _UNEXPLORED)):
        request.facts["Unexplored"] = f"{count:,} cells, which are walls unless --unknown is given"

    # The origin is the bottom left corner, and the image's first row is its top.
    cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
    top = x - sin * image.height, y + cos * image.height
    placement = Placement((cos, sin, top[0], sin, -cos, top[1]), "metres")
    moves, unmapped = request.rule(Moves(8)), is_unknown if is_unknown.any() else None
    reading = Reading("occupancy", unknown=unknown)  # for the messages that `update` may be given
    parts = GridParts(costs, moves, placement=placement, unknown=unmapped, occupancy=reading)
    return grid_from(parts)


def _occupancy(fields: dict[str, Any], mode: str) -> NDArray[Any]:
    """Return the occupancy of each of the 256 greys: a percentage, or -1 for unknown."""
    greys = np.arange(256)
    if mode == "raw":
        return np.where(greys <= _OCCUPIED, greys, _UNKNOWN)
    if mode not in ("trinary", "scale"):
        raise WaygridError(f"the mode must be trinary, scale or raw, not {quote(mode)}")
    free, occupied = (_number(fields[name], name) for name in ("free_thresh", "occupied_thresh"))
    if free > occupied:
        raise WaygridError(f"free_thresh, {free:g}, is above occupied_thresh, {occupied:g}")
    share = (255 - greys) / 255
    between: Any = _UNKNOWN
    if mode == "scale" and free < occupied:
        between = np.floor((share - free) / (occupied - free) * 100 + 0.5)
    return np.select([share <= free, share >= occupied], [_FREE, _OCCUPIED], between).astype(int)


def _negate(fields: dict[str, Any]) -> bool:
    """Return whether black is free and white occupied."""
    negate = _NEGATE.get(_word(fields.get("negate", "0"), "negate").lower())
    if negate is None:
        raise WaygridError(f"negate must be 0, 1, true or false, not {quote(fields['negate'])}")
    return negate


def _word(value: object, name: str) -> str:
    if not isinstance(value, str) or not value:
        raise WaygridError(f"the field {name} must have one value")
    return value


def _number(value: object, name: str) -> float:
    try:
        if math.isfinite(number := float(_word(value, name))):
            return number
    except ValueError:
        pass
    raise WaygridError(f"the {name} must be a number, not {quote(value)}")
