"""A vehicle's shape and steering, read from a caller's arguments. It needs no map."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._inputs.cells import has_geo_interface
from ..._inputs.scalars import above_zero, finite_amount, finite_numbers, is_ordered, switch
from ...errors import WaygridError, quote

_MOST_CORNERS = 200
_DIGITS = 12  # of a corner, on each side of the decimal point, so that no product overflows

Corners = NDArray[np.complex128]  # x + iy, with x forwards


class Model(NamedTuple):
    """The body is all that lies within `radius` of a polygon, or of the pose if there is none."""

    turning_radius: float
    reverse_cost: float  # infinity if it cannot reverse
    corners: Corners  # anticlockwise; empty if there is no polygon
    radius: float

    @property
    def depth(self) -> float:
        """How far inside its polygon the pose is; below 0 if it is outside."""
        if not len(self.corners):
            return 0.0
        edges = _edges_of(self.corners)
        nearest = self.corners + edges * (-self.corners / edges).real.clip(0, 1)
        winding = np.angle(np.roll(self.corners, -1) * self.corners.conj()).sum()
        return math.copysign(np.abs(nearest).min(), winding - math.pi)

    def shrunk(self, by: float) -> Corners:
        """The polygon, with each edge moved inwards by a very short distance."""
        before, after = self._directions()
        cosine = np.maximum((after / before).real, 1e-6 - 1)  # of the turn at each corner
        corners: Corners = self.corners + by * 1j * (before + after) / (1 + cosine)
        return corners

    def outline(self) -> Corners:
        """Points round the whole body, for pictures; none for a point."""
        if not self.radius:
            return self.corners
        if len(centres := self.corners):  # an arc round each corner
            before, after = self._directions()
            turned = np.outer(np.linspace(0, 1, 7), np.angle(after / before))
            angles = np.angle(-1j * before) + turned
        else:
            centres, angles = np.zeros(1, np.complex128), np.arange(32) * np.pi / 16
        outline: Corners = (centres + self.radius * np.exp(1j * angles)).T.ravel()
        return outline

    def _directions(self) -> tuple[Corners, Corners]:
        """Those of the edges before and after each corner."""
        edges = _edges_of(self.corners)
        return np.roll(edges / np.abs(edges), 1), edges / np.abs(edges)


def read_model(
    turning_radius: object, footprint: object, radius: object, reverse: object, reverse_cost: object
) -> Model:
    tightest = above_zero(
        turning_radius, "turning_radius", ": to turn on the spot, use route_any_angle"
    )
    factor = above_zero(reverse_cost, "reverse_cost", ": reverse=False forbids reversing")
    corners = np.empty(0, np.complex128) if footprint is None else _read_footprint(footprint)
    factor = factor if switch(reverse, "reverse") else math.inf
    return Model(tightest, factor, corners, finite_amount(radius, "radius"))


def _read_footprint(footprint: Any) -> Corners:
    items = footprint
    if has_geo_interface(footprint):
        shape = footprint.__geo_interface__
        is_simple = shape.get("type") == "Polygon" and len(shape["coordinates"]) == 1
        items = shape["coordinates"][0] if is_simple else ()
    items = list(items) if is_ordered(items) else []
    if (sides := finite_numbers(items)) and len(sides) == 2 and min(sides) > 0:
        x, y = sides[0] / 2, sides[1] / 2
        items = [(x, y), (-x, y), (-x, -y), (x, -y)]
    if len(items) > _MOST_CORNERS + 1:
        raise WaygridError(
            f"a footprint may have {_MOST_CORNERS} corners, not {len(items):,}: simplify it, and "
            "round it with radius"
        )
    pairs = [finite_numbers(item) if is_ordered(item) else None for item in items]
    corners = np.array([complex(*pair) for pair in pairs if pair and len(pair) == 2], np.complex128)
    if len(corners) != len(items) or len(corners) < 3:
        raise WaygridError(
            "footprint must be (length, width), both above 0, or three or more corners (x, y) of a "
            f"polygon with no holes, not {quote(footprint)}"
        )
    if np.abs(corners.view(np.float64)).max() > 10**_DIGITS:
        raise WaygridError(f"the footprint {quote(footprint)} reaches further than 1e{_DIGITS}")
    corners = corners.round(_DIGITS)
    corners = corners[corners != np.roll(corners, 1)]  # such as a last that repeats the first
    area = (corners.conj() * np.roll(corners, -1)).imag.sum()
    if not area or _crosses_itself(corners):
        raise WaygridError(
            f"the footprint {quote(footprint)} has no area, or crosses itself: list its corners in "
            "order round it"
        )
    anticlockwise: Corners = corners if area > 0 else corners[::-1]
    return anticlockwise


def _edges_of(corners: Corners) -> Corners:
    """From each corner to the next."""
    return np.roll(corners, -1) - corners


def _crosses_itself(corners: Corners) -> bool:
    sides = ((corners - corners[:, np.newaxis]) * _edges_of(corners).conj()[:, np.newaxis]).imag
    straddles = sides * np.roll(sides, -1, axis=1) < 0  # [i, j]: edge j's ends, about edge i's line
    numbers = np.arange(len(corners))
    are_apart = np.abs(numbers - numbers[:, np.newaxis]) % (len(corners) - 1) > 1  # share no corner
    return bool((straddles & straddles.T & are_apart).any())
