"""`Grid.update`: lays a newer grid, or a ROS message, over the part of a map that it covers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import Costs
from .._world import ros_messages
from .._world.coordinates import ALIGNED, Placed
from .._world.occupancy import Reading, is_signed
from .._world.ros_messages import Message
from ..errors import WaygridError, quote
from ..placement import Placement
from .parts import GridParts
from .state import MapState, Mask
from .windows import Box, box_at


class Alignment(NamedTuple):
    """The box of a grid that another map lies on, and which way that map's cells run there."""

    box: Box
    row_step: int = 1
    column_step: int = 1
    is_transposed: bool = False

    def turned(self, array: NDArray[Any]) -> NDArray[Any]:
        """View one of the other map's `[y, x]` arrays in the order of the grid's own."""
        return (array.T if self.is_transposed else array)[:: self.row_step, :: self.column_step]


def alignment_of(shape: tuple[int, ...], theirs: Placement | None, grid: Placed) -> Alignment:
    """Find where a map of this shape lies on a grid. Unless both are placed, they must be one size.

    Its rows and columns may run in any order: a ROS map file's rows run opposite to its message's.
    """
    (height, width), ours = shape, grid.placement
    if ours is None or theirs is None:
        if (width, height) != (grid.width, grid.height):
            raise WaygridError(
                f"a map of {width} x {height} cells cannot update one of "
                f"{grid.width} x {grid.height}, unless both have world coordinates"
            )
        return Alignment(box_at(0, 0, width, height))

    corners = np.array([(0, 0), (width, 0), (0, height)], np.float64)
    found = ours.to_lattice(theirs.from_lattice(*corners.T))
    axes = np.round((found[1:] - found[0]) / [[width], [height]])  # their x and y, on our lattice
    expected = np.round(found[0]) + corners @ axes
    is_square_on = np.array_equal(axes @ axes.T, np.eye(2))
    if ours.stagger or theirs.stagger:  # to turn these would shift other rows
        is_square_on = np.array_equal(axes, np.eye(2))
    if not is_square_on or np.abs(found - expected).max() > ALIGNED or ours.crs != theirs.crs:
        raise WaygridError(
            "the two maps' cells do not line up in the world: use the new map as a grid of its own"
        )
    (left, top), (right, bottom) = (map(int, end) for end in (expected.min(0), expected.max(0)))
    if not (min(left, top) >= 0 and right <= grid.width and bottom <= grid.height):
        raise WaygridError(
            f"the new map's {width} x {height} cells begin at {(left, top)}, and so "
            f"reach off this {grid.width} x {grid.height} map: use it as a grid of its own"
        )
    column_step, row_step = map(int, axes.sum(axis=0))
    box = slice(top, bottom), slice(left, right)
    return Alignment(box, row_step, column_step, is_transposed=not axes[0, 0])


def update(grid: Placed, state: MapState, newer: Any) -> None:
    """`newer` is the parts of a grid, or whatever else the caller gave."""
    if isinstance(newer, GridParts):
        costs, unknown = newer.costs, newer.unknown
        alignment = alignment_of(costs.shape, newer.placement, grid)
    else:
        if (message := ros_messages.read(newer)) is None:
            raise WaygridError(
                f"update takes a Grid or a ROS message, not {quote(newer)}: or use grid[:, :] = ..."
            )
        state.check_editable()
        if not message.values.size:
            return
        costs, unknown = _priced(message, state)
        if message.corner is None:
            alignment = alignment_of(costs.shape, message.placement, grid)
        else:
            alignment = _alignment_of_patch(message, grid)
    state.paste(
        alignment.box,
        alignment.turned(costs),
        None if unknown is None else alignment.turned(unknown),
    )


def _priced(message: Message, state: MapState) -> tuple[Costs, Mask | None]:
    """Read a message's values with the options that the grid was made with."""
    if state.editor.real_walls is not None:
        raise WaygridError(
            "a message's walls would not be grown on a grid from inflated or for_size: "
            "make this grid with live=True, and update the map that it follows"
        )
    own = state.occupancy
    if own is None and message.corner is not None:
        raise WaygridError(
            "this grid does not know how to read a patch: make it with Grid.from_occupancy, "
            "or load it from a ROS map"
        )
    own = own or Reading()
    # x, y, width and height are also how people describe a piece of an array of their own.
    if message.corner is not None and message.kind == "occupancy" and not is_signed(message.values):
        return own.settled_by(message.values).price(message.values)
    if own.wall_from is not None and own.kind not in (None, message.kind):
        raise WaygridError(
            f"this grid's wall_from={own.wall_from} is for the kind {own.kind!r}, and the message "
            f"is of the kind {message.kind!r}: take all its messages from topics of one kind"
        )
    return own._replace(kind=message.kind).price(message.values)


def _alignment_of_patch(patch: Message, grid: Placed) -> Alignment:
    assert patch.corner is not None
    assert grid.placement is not None
    (left, bottom), (height, width) = patch.corner, patch.values.shape
    if left + width > grid.width or bottom + height > grid.height:
        raise WaygridError(
            f"the patch's {width} x {height} cells begin at {patch.corner}, and so reach off this "
            f"{grid.width} x {grid.height} map: make a new grid from the next whole message"
        )
    a, b, _, d, e, _ = grid.placement.transform
    if a * e > b * d:
        return Alignment(box_at(left, bottom, width, height))
    # A map file's rows count from the top of its image, which is farthest from the origin.
    return Alignment(box_at(left, grid.height - bottom - height, width, height), row_step=-1)
