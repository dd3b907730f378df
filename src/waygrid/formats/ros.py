"""ROS occupancy maps, a YAML file and an image, as nav2's map_server reads them."""

import math
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from ..costs import WALL
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from ..placement import Placement
from . import cost_table, pixels
from .files import expecting, naming, read_text
from .request import Request

_MAX_BYTES = 1 << 16
_UNKNOWN, _FREE, _OCCUPIED = -1, 0, 100
_UNEXPLORED = 205  # the grey that savers write for it
_PERCENT_PER_COST = 10  # so a cell that is all but occupied costs about 11 free ones
_NEGATE = dict.fromkeys(("0", "false", "no", "off", "n"), False) | dict.fromkeys(
    ("1", "true", "yes", "on", "y"), True
)


def read(request: Request) -> Grid:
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
        resolution = _number(fields["resolution"], "resolution")
        if resolution <= 0:
            raise WaygridError(f"the resolution must be above 0, not {resolution:g}")
        if not isinstance(fields["origin"], list) or len(fields["origin"]) != 3:
            raise WaygridError(f"the origin must be [x, y, yaw], not {quote(fields['origin'])}")
        x, y, yaw = (_number(value, "origin") for value in fields["origin"])
        mode = _word(fields.get("mode", "trinary"), "mode").lower()
        occupancy = _occupancy(fields, mode)

    with naming(path):
        image = pixels.decode(path, request)
    greys, white = pixels.greys(image)
    if white > 255:
        greys = (greys.astype(np.uint32) + 128) // 257
    prices = np.select(
        [occupancy == _UNKNOWN, occupancy == _OCCUPIED],
        [unknown, WALL],
        1 + occupancy / _PERCENT_PER_COST,
    )
    costs = prices[greys]
    if mode != "raw" and (alpha := pixels.opacities(image)) is not None:
        costs[alpha < 255] = unknown
    request.facts |= {"Image": path.name, "Mode": mode}
    is_freed = mode == "trinary" and occupancy[_UNEXPLORED] == _FREE
    if is_freed and (freed := np.count_nonzero(greys == _UNEXPLORED)):
        request.facts["Unexplored"] = f"{freed:,} pixels of grey 205, which free_thresh makes free"

    # The origin is the bottom left corner, and the image's first row is its top.
    cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
    top = x - sin * image.height, y + cos * image.height
    return request.grid(costs, Moves(), Placement((cos, sin, top[0], sin, -cos, top[1]), "metres"))


def _occupancy(fields: dict[str, Any], mode: str) -> NDArray[Any]:
    """The percentage for each of the 256 greys."""
    greys = np.arange(256)
    if mode == "raw":
        return np.where(greys <= _OCCUPIED, greys, _UNKNOWN)
    if mode not in ("trinary", "scale"):
        raise WaygridError(f"the mode must be trinary, scale or raw, not {quote(mode)}")
    negate = _NEGATE.get(_word(fields.get("negate", "0"), "negate").lower())
    if negate is None:
        raise WaygridError(f"negate must be 0, 1, true or false, not {quote(fields['negate'])}")
    free, occupied = (_number(fields[name], name) for name in ("free_thresh", "occupied_thresh"))
    if free > occupied:
        raise WaygridError(f"free_thresh, {free:g}, is above occupied_thresh, {occupied:g}")
    share = (greys if negate else 255 - greys) / 255
    between: Any = _UNKNOWN
    if mode == "scale" and free < occupied:
        between = np.floor((share - free) / (occupied - free) * 100 + 0.5)
    return np.select([share <= free, share >= occupied], [_FREE, _OCCUPIED], between)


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
