"""Turns the values of a ROS occupancy grid or costmap into costs.

A nav_msgs/OccupancyGrid has a signed byte for each cell: 0 to 100, or -1 for unknown. A nav2
costmap has an unsigned one: 0 to 252, then 253 where the robot's inscribed circle would touch an
obstacle, 254 on the obstacle, and 255 for unknown. nav2 also publishes each costmap as an occupancy
grid, in which 253 becomes 99.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import WALL, Costs, as_cost, check_size, numbers
from .._inputs.scalars import count
from ..errors import WaygridError, quote

_PERCENT_PER_COST = 10  # so a cell that is all but occupied costs about 11 free ones
_UNKNOWN = 255  # and -1, which is the same byte


class _Scale(NamedTuple):
    inscribed: int  # from this value up, the robot is sure to collide
    lethal: int


_SCALES = {"occupancy": _Scale(99, 100), "costmap": _Scale(253, 254)}
_OCCUPIED = _SCALES["occupancy"].lethal


class Reading(NamedTuple):
    """How values are read: the options of `Grid.from_occupancy`, which a grid keeps for `update`.

    `kind` is None while nothing has shown it, as when all of the space is free or unknown.
    """

    kind: str | None = None
    wall_from: int | None = None
    unknown: float = WALL

    @classmethod
    def checked(cls, kind: object, wall_from: object, unknown: object) -> Self:
        if not (kind is None or (isinstance(kind, str) and kind in _SCALES)):
            raise WaygridError(f"kind must be 'occupancy' or 'costmap', not {quote(kind)}")
        first_wall = None if wall_from is None else count(wall_from, "wall_from", least=1)
        return cls(kind, first_wall, as_cost(unknown, "unknown space"))

    def stored(self) -> dict[str, Any]:
        """As plain data, for a pickle or the header of a saved grid. JSON has no infinity."""
        return self._asdict() | {"unknown": None if self.unknown == WALL else self.unknown}

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        unknown = WALL if stored["unknown"] is None else stored["unknown"]
        return cls.checked(stored["kind"], stored["wall_from"], unknown)

    def settled_by(self, values: NDArray[Any]) -> Self:
        """With the kind that the values show, if it has none yet."""
        return self if self.kind else self._replace(kind=_kind_of(values, self.wall_from))

    def price(self, values: NDArray[Any]) -> tuple[Costs, NDArray[np.bool_] | None]:
        """Return the costs of the values, and a mask of the unknown space if there is any."""
        scale = _SCALES[self.kind or "costmap"]  # with no kind, both scales give the same
        first_wall = self.wall_from or scale.inscribed
        if first_wall > scale.lethal:
            raise WaygridError(f"wall_from is {first_wall}, but an obstacle is {scale.lethal} here")
        # Some releases of nav2 send a costmap's bytes as signed, so that 254 arrives as -2.
        least = -128 if self.kind == "costmap" else -1
        _check_range((values >= least) & ((values <= scale.lethal) | (values == _UNKNOWN)), values)

        prices = 1 + np.arange(256) * (100 / scale.lethal) / _PERCENT_PER_COST
        prices[first_wall:], prices[_UNKNOWN] = WALL, self.unknown
        levels = values.astype(np.uint8)  # -1 wraps round to 255
        is_unknown = levels == _UNKNOWN
        return prices[levels], is_unknown if is_unknown.any() else None


def as_values(data: Any, width: object) -> NDArray[Any]:
    """Return the data as a `[y, x]` array of whole numbers. Masked values and NaN become unknown.

    Bytes keep their type, signed or unsigned, as that tells of their kind.
    """
    if isinstance(data, (bytes, bytearray)):
        data = np.frombuffer(data, np.uint8)
    values, missing = numbers(data, "occupancy values")
    if values.dtype == np.bool_:
        raise WaygridError("a boolean array is not an occupancy grid: use Grid.from_walls")
    values = _in_rows(values, width)
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), -1, values)
    if missing is not None:
        unknown = np.uint8(_UNKNOWN) if values.dtype.kind == "u" else np.int8(-1)
        values = np.where(missing.reshape(values.shape), unknown, values)
    if values.itemsize == 1:
        return values
    is_byte = (values >= -128) & (values <= _UNKNOWN)
    _check_range(
        is_byte & (values == np.floor(values)) if values.dtype.kind == "f" else is_byte, values
    )
    return values.astype(np.int16)


def is_signed(values: NDArray[Any]) -> bool:
    """Whether the values are evidently signed bytes, as an occupancy grid's are."""
    return values.dtype == np.int8 or bool(values.min() < 0 and values.max() <= _OCCUPIED)


def _in_rows(values: NDArray[Any], width: object) -> NDArray[Any]:
    if values.ndim == 1 and width is not None:
        columns = count(width, "width", least=1)
        if len(values) % columns:
            raise WaygridError(f"{len(values):,} values do not fill rows of width {columns}")
        check_size(columns, len(values) // columns)
        values = values.reshape(-1, columns)
    if values.ndim != 2 or not values.size:
        raise WaygridError(
            f"the occupancy values have shape {values.shape}: give a 2D array, [y, x], "
            "or a flat one with width="
        )
    if width is not None and count(width, "width") != values.shape[1]:
        raise WaygridError(f"width is {quote(width)}, but the rows have {values.shape[1]} values")
    return values


def _check_range(is_valid: NDArray[np.bool_], values: NDArray[Any]) -> None:
    if not is_valid.all():
        y, x = divmod(int(is_valid.argmin()), values.shape[1])
        raise WaygridError(
            f"cell {(x, y)} has the value {values[y, x]}: an occupancy grid has whole numbers "
            "from -1 to 100, and a costmap from 0 to 255"
        )


def _kind_of(values: NDArray[Any], wall_from: int | None) -> str | None:
    """Tell the kind from the values and their type, or return None if it makes no difference."""
    if values.dtype == np.int8:
        return "occupancy"
    present = set(
        (np.flatnonzero(np.bincount(values.ravel().astype(np.intp) + 128)) - 128).tolist()
    )
    known = present - {0, -1, _UNKNOWN}
    if max(known, default=0) > _OCCUPIED and min(known) > 0:
        return "costmap"
    if min(present) < 0:
        return "occupancy"
    is_unsigned = values.dtype == np.uint8 or _UNKNOWN in present
    if (wall_from or 0) > _OCCUPIED and (is_unsigned or not known):
        return "costmap"
    if not known:
        return None
    if not is_unsigned or known == {_OCCUPIED}:
        return "occupancy"
    raise WaygridError(
        f"these unsigned bytes go up to {max(known)}, so they could be an occupancy grid's or a "
        "costmap's, in which they mean less: say kind='occupancy' or kind='costmap' in "
        "from_occupancy"
    )
