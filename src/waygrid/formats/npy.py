"""Reads a NumPy `.npy` file that holds a 2D or 3D array of costs, classes or a mask."""

from tokenize import TokenError

import numpy as np

from ..errors import WaygridError
from ..grid import Grid
from ..grid3d import Grid3D
from . import values
from .files import expecting
from .request import Request

_CHANNELS = (3, 4)  # RGB and RGBA
_LEAST_PICTURE_SIDE = 8


def read(request: Request) -> Grid | Grid3D:
    # A memory map never unpickles, and takes no memory until the size has been checked.
    with expecting("NumPy array of numbers", SyntaxError, TokenError):
        array = np.lib.format.open_memmap(request.file, mode="r")
    shape = array.shape
    if array.ndim == 2:
        request.size(*shape[::-1])
    elif array.ndim == 3:
        is_like_picture = shape[2] in _CHANNELS and min(shape[:2]) >= _LEAST_PICTURE_SIDE
        if is_like_picture and not request.asks_for_volume:
            raise WaygridError(
                f"an array of shape {shape} may be a picture's colours: save it as an image, or "
                "give --spacing 1 if it is a 3D map, [z, y, x] (spacing=1 in Python)"
            )
        request.volume_size(*shape[::-1])
    else:
        raise WaygridError(
            f"the map must be a 2D array, [y, x], or a 3D array, [z, y, x], not of shape {shape}"
        )
    stored = np.asarray(array)
    costs = values.price(request, stored, values.holding_nodata(request, stored))
    return request.grid(costs) if array.ndim == 2 else request.volume(costs)
