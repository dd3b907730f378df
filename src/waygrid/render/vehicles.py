"""Finds what a picture shows of a vehicle: its body along the way, and where it reverses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..placement import Points
from ..trajectory import Trajectory, bodies_along, reversed_parts
from . import palette
from .pen import Pen

_MOST_BODIES = 60


def extent_of(trajectory: Trajectory) -> NDArray[Any]:
    """Cells that a cropped picture has to hold, for the bodies to fit."""
    return bodies_along(trajectory, _MOST_BODIES).reshape(-1, 2)


def bodies(canvas: Pen, route: object) -> list[tuple[str, list[Points]]]:
    """The lines to draw in each colour, in pixels. Only a trajectory with a body has any."""
    if not isinstance(route, Trajectory):
        return []
    lines = [np.split(canvas.centres(body), [2]) for body in bodies_along(route, _MOST_BODIES)]
    if not lines:
        return []
    between = [outline for _, outline in lines[1:-1]]
    return [(palette.BODY, between), (palette.GOAL, lines[-1]), (palette.START, lines[0])]


def reversing(canvas: Pen, thing: object) -> list[Points]:
    """The parts of one trajectory that are in reverse. Of several, each keeps its one colour."""
    parts = reversed_parts(thing) if isinstance(thing, Trajectory) else []
    return [canvas.centres(part) for part in parts]
