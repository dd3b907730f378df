"""Works out what a raster's values are as heights: their unit, which way is up, and lost nodata."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo, reprojection
from ..errors import WaygridError, quote

Numbers = NDArray[np.float64]

# What programs write for "no data". A file that has lost its nodata tag still holds them.
_USUAL_NODATA = (-9999, -32767, -32768)
_PAST_ANY_HEIGHT = 60_000  # in metres, up or down

_METRES_IN = {
    r"m|met(er|re)s?": 1.0,
    r"ft|f(oo|ee)t|international f(oo|ee)t": 0.3048,
    r"us ?ft|ft ?us|f(oo|ee)t us|(us )?survey f(oo|ee)t": 1200 / 3937,
    r"cm|centimet(er|re)s?": 0.01,
    r"dm|decimet(er|re)s?": 0.1,
    r"mm|millimet(er|re)s?": 0.001,
    r"km|kilomet(er|re)s?": 1000.0,
}


def metres_in(unit: str) -> float | None:
    """Return the size of a unit of height, by any of its usual names; None if it is unknown."""
    name = re.sub(r"[\s_()-]+", " ", unit.lower().replace(".", "")).strip()
    for names, size in _METRES_IN.items():
        if re.fullmatch(rf"({names})( ?a?m?sl| above .*)?", name):
            return size
    return None


def likely_nodata(stored: NDArray[Any], heights: Numbers, *, is_marked: bool = False) -> str | None:
    """Return, as text, a stored value that looks more like a mark for no data than like a height.

    `heights` are in metres, and NaN where there is no data. `is_marked` if the caller named a mark.
    """
    is_suspect = np.abs(heights) > _PAST_ANY_HEIGHT
    if not is_marked and not np.isnan(heights).any() and stored.min() in _USUAL_NODATA:
        is_suspect |= stored == stored.min()
    return f"{stored[is_suspect][0]:.10g}" if is_suspect.any() else None


def metres_upwards(
    unit: object, positive: object, crss: tuple[Any, Any], refusal: Callable[[str], WaygridError]
) -> float:
    """Return the metres of height in one unit of a raster's values. It is negative for depths.

    Args:
        unit: The name of the unit, if the raster has one. It wins over a vertical CRS.
        positive: CF's attribute, "up" or "down", if the raster has it. It too wins over that CRS.
        crss: The CRS in use, and the raster's own. Either may be None.
        refusal: Makes the error for a unit that is in doubt, from the reason.
    """
    axis = next(filter(None, (reprojection.vertical_axis(crs) for crs in crss if crs)), None)
    direction = str(positive or (axis and axis.direction)).strip().lower()
    sign = -1.0 if direction == "down" else 1.0
    if unit:
        if (size := metres_in(str(unit))) is None:
            raise refusal(f"{quote(unit)} is not a known unit of height")
        return sign * size
    if axis:
        return sign * float(axis.unit_conversion_factor)
    if crss[0] and (crs := geo.read_crs(crss[0])).is_projected and crs.unit_size != 1:
        raise refusal(f"its coordinates are in {crs.units}, but it gives its heights no unit")
    return sign
