"""Builds the readers' error messages: lists of what a file holds, and the option to give."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote


class Unsettled(WaygridError):
    """The file is sound, but leaves open a choice that an option has to make."""


def listing(items: Iterable[object], most: int = 20) -> str:
    """Names in quotes and numbers bare, on one line of bounded length."""
    first = list(islice(items, most + 1))
    shown = [_shown(item) for item in first[:most]]
    return ", ".join(shown) + (" and more" if len(first) > most else "") or "none"


def unsettled(holds: str, *settings: str) -> Unsettled:
    """The error that says what a file `holds`, and offers settings such as "walls 1"."""
    flags = " or ".join(f"--{setting}" for setting in settings)
    names = (setting.split()[0] for setting in settings)
    keywords = " or ".join(dict.fromkeys(f"{name.replace('-', '_')}=" for name in names))
    return Unsettled(f"{holds}: give {flags} ({keywords} in Python)")


def first_cell(mask: NDArray[np.bool_]) -> tuple[int, ...]:
    """The first cell that a mask has, as (x, y) or (x, y, z)."""
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)[::-1]))


def _shown(item: object) -> str:
    if isinstance(item, str):
        return repr(item[:80])
    return f"{item:.10g}" if isinstance(item, float) else quote(item)
