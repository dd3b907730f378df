"""Lets a corridor, which is a plain NumPy array, remember its two ends for its picture.

An array that is made from an object with `__array_interface__` keeps that object as its `base`.
A copy, a slice or a sum is no longer the corridor, and has no such base.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ends = tuple[NDArray[Any], NDArray[Any]]  # the indices of the cells at each end


class _Corridor:
    def __init__(self, array: NDArray[np.float64], ends: Ends) -> None:
        self.array, self.ends = array, ends  # the array owns the memory
        self.__array_interface__ = array.__array_interface__


def with_ends(extra: NDArray[np.float64], ends: Ends) -> NDArray[np.float64]:
    """Return an array over the same memory, for which `ends_of` gives the ends."""
    return np.asarray(_Corridor(extra, ends))


def ends_of(array: NDArray[Any]) -> Ends | None:
    """Return the ends of a corridor, or None for any other array."""
    base: object = array.base
    return base.ends if isinstance(base, _Corridor) else None
