"""Lets a Jupyter notebook show a grid, a route or a field as a picture.

Pictures are drawn far above the model, which must not import them. So the package's `__init__`
hands the model the functions that draw.
"""

from collections.abc import Callable
from typing import Any, ClassVar


class Pictured:
    """A base class for the things that a notebook shows as pictures."""

    __slots__ = ()

    _draw_png: ClassVar[Callable[[Any], bytes]]
    _draw_text: ClassVar[Callable[[Any], str]]  # for printing a volume

    def _repr_png_(self) -> bytes:
        return Pictured._draw_png(self)
