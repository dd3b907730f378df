"""Reads the maps that a running ROS system publishes, as objects or as dicts.

    nav_msgs/OccupancyGrid        info: {resolution, width, height, origin}, data
    nav2_msgs/Costmap             metadata: {resolution, size_x, size_y, origin}, data
    map_msgs/OccupancyGridUpdate  x, y, width, height, data
    nav2_msgs/CostmapUpdate       x, y, size_x, size_y, data

The last two are patches, whose x and y count cells from the origin of the whole map. In all four,
the first row is the one nearest to the origin, and the world's y runs up.
"""

import base64
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell
from .._inputs.scalars import count, finite_numbers, real
from ..errors import WaygridError, quote
from ..placement import Placement
from .occupancy import as_values

_FLOAT32_ROUNDING = 2.0**-24  # the most that a float32 is off, as a share of its value
_PRINTED = 1e-10  # the same for a number that was printed to 12 digits, as ROS 1 does


class Message(NamedTuple):
    """A whole map, which has a `placement`, or a patch, which has a `corner`."""

    kind: str  # by the names of its fields
    values: NDArray[Any]
    placement: Placement | None
    corner: Cell | None


def read(message: Any) -> Message | None:
    """Return None if this is no message."""
    header = _get(message, "info") or _get(message, "metadata")
    if _get(header, "resolution") is not None:
        side = _side(_get(header, "resolution"))
        x, y, yaw = _pose(_get(header, "origin"))
        placement = _placement(side, _without_skew(x, side), _without_skew(y, side), yaw)
        return Message(*_kind_and_values(message, header, least=1), placement, None)
    # An xarray DataArray has x, y and data too.
    if _get(message, "x") is not None and not hasattr(message, "__array__"):
        x, y = (count(_field(message, name), f"a patch's {name}") for name in "xy")
        return Message(*_kind_and_values(message, message, least=0), None, (x, y))
    if isinstance(message, Mapping):
        raise WaygridError(
            "a ROS message has info or metadata, with a resolution, or else x and y if it is a "
            f"patch: this has {quote(list(message))}"
        )
    return None


def placement_at(resolution: object, origin: Any) -> Placement:
    """Place values that come without a message, by the same two fields."""
    return _placement(_side(resolution), *_pose(origin))


def as_decimal(value: float) -> float:
    """The decimal that a float32 stands for: 0.05 for 0.05000000074505806. Others stay as they are.

    ROS sends a resolution as a float32. Across a map, its error would move a point that is on the
    edge of a cell into the next, and would close a gap that a robot just fits.
    """
    with np.errstate(over="ignore"):
        single = np.float32(value)
    return float(str(single)) if math.isclose(value, single, rel_tol=_PRINTED) else value


def _get(message: Any, name: str) -> Any:
    return message.get(name) if isinstance(message, Mapping) else getattr(message, name, None)


def _field(message: Any, name: str) -> Any:
    if (value := _get(message, name)) is None:
        raise WaygridError(f"the message has no field {name}: {quote(message)}")
    return value


def _kind_and_values(message: Any, header: Any, least: int) -> tuple[str, NDArray[Any]]:
    is_costmap = _get(header, "size_x") is not None
    kind, names = ("costmap", "size_x size_y") if is_costmap else ("occupancy", "width height")
    width, height = (
        count(_field(header, name), f"the message's {name}", least) for name in names.split()
    )
    data = _field(message, "data")
    if isinstance(data, str):  # as rosbridge writes unsigned bytes in JSON
        try:
            data = base64.b64decode(data, validate=True)
        except ValueError:
            raise WaygridError(f"the message's data is text, not base64: {quote(data)}") from None
    if not width * height:
        return kind, np.zeros((0, 0), np.uint8)
    values = as_values(data, width)
    if len(values) != height:
        raise WaygridError(f"a message of {width} x {height} cells has {values.size:,} values")
    return kind, values


def _side(resolution: object) -> float:
    side = real(resolution)
    if side is None or not 0 < side < math.inf:
        raise WaygridError(
            f"the resolution must be a cell's side in metres, above 0, not {quote(resolution)}"
        )
    return as_decimal(side)


def _without_skew(coordinate: float, side: float) -> float:
    """nav2's origin is the first cell's centre less half of the float32 resolution."""
    decimal = round(coordinate, 6)
    return decimal if abs(coordinate - decimal) <= side * _FLOAT32_ROUNDING else coordinate


def _placement(side: float, x: float, y: float, yaw: float) -> Placement:
    cos, sin = side * math.cos(yaw), side * math.sin(yaw)
    return Placement((cos, -sin, x, sin, cos, y), "metres")


def _pose(origin: Any) -> list[float]:
    """Return x, y and yaw, from two or three numbers or a geometry_msgs/Pose."""
    if origin is None:
        return [0.0, 0.0, 0.0]
    if (position := _get(origin, "position")) is not None:
        place = _finite([_get(position, name) for name in "xy"], origin)
        turn = _get(origin, "orientation")
        x, y, z, w = _finite([_get(turn, name) or 0 for name in "xyzw"], origin)
        # This holds for a quaternion of any length, and one that was left at zero does not turn.
        return [*place, math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)]
    is_listed = isinstance(origin, (tuple, list, np.ndarray)) and np.iterable(origin)
    terms = list(origin) if is_listed and len(origin) in (2, 3) else [None]
    return [*_finite(terms, origin), 0.0][:3]


def _finite(terms: list[Any], origin: Any) -> list[float]:
    exact = (as_decimal(float(term)) if isinstance(term, np.float32) else term for term in terms)
    if not (finite := finite_numbers(exact)):
        raise WaygridError(f"the origin must be (x, y), (x, y, yaw) or a Pose, not {quote(origin)}")
    return finite
