"""Reads a NumPy `.npy` file that holds a 2D array of costs, classes or a mask."""

from tokenize import TokenError

import numpy as np

from ..errors import WaygridError
from ..grid import Grid
from . import values
from .files import expecting
from .request import Request


def read(request: Request) -> Grid:
    # A memory map never unpickles, and takes no memory until the size has been checked.
    with expecting("NumPy array of numbers", SyntaxError, TokenError):
        array = np.lib.format.open_memmap(request.file, mode="r")
    if array.ndim != 2:
        raise WaygridError(f"a map is a 2D array, [y, x], not of shape {array.shape}")
    request.size(array.shape[1], array.shape[0])
    stored = np.asarray(array)
    return request.grid(values.price(request, stored, values.holding_nodata(request, stored)))
