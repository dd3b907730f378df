"""Goes from the numbers that a raster stores to what they mean: no data, or a real value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Nodata is often the most negative float32, which programs print to as few as six digits.
_EXTREME, _EXTREME_TOLERANCE = 1e30, 1e-5


def is_nodata(stored: NDArray[Any], nodata: float) -> NDArray[np.bool_]:
    """Return which cells hold the nodata value, compared at the precision that they are in."""
    with np.errstate(over="ignore", invalid="ignore"):
        missing: NDArray[np.bool_] = stored == nodata
        if abs(nodata) > _EXTREME:
            missing |= np.isclose(stored, np.array([nodata]), rtol=_EXTREME_TOLERANCE, atol=0)
    return missing


def real_values(stored: NDArray[Any], scale: float, offset: float) -> NDArray[np.float64]:
    """Return `stored * scale + offset` as a new array of float64, whatever type is stored."""
    values: NDArray[np.float64] = np.multiply(stored, scale, dtype=np.float64)
    values += offset
    return values
