"""Makes the parts of a grid from a ROS message, or from its values alone: `Grid.from_occupancy`."""

from typing import Any

from .._world import ros_messages
from .._world.occupancy import Reading, as_values
from ..errors import WaygridError
from ..moves import Moves, as_moves
from .parts import GridParts


def parts_of(
    data: Any,
    resolution: object,
    origin: Any,
    *,
    width: object,
    kind: object,
    wall_from: object,
    unknown: object,
    moves: int | Moves,
) -> GridParts:
    """The arguments are those of `Grid.from_occupancy`."""
    rule, reading = as_moves(moves), Reading.checked(kind, wall_from, unknown)
    if rule.layout:
        raise WaygridError(f"the cells of a ROS map are squares, not {rule.kind}")
    if (message := ros_messages.read(data)) is None:
        placement, values = ros_messages.placement_at(resolution, origin), as_values(data, width)
        reading = reading.settled_by(values)
    elif message.placement is None:
        raise WaygridError(
            "this message is a patch, which has no resolution: make a grid from a whole message, "
            "and give the patch to its update()"
        )
    elif not (resolution is None and origin is None and width is None):
        raise WaygridError("a message has its own resolution, origin and width: leave them out")
    else:
        placement, values = message.placement, message.values
        reading = reading._replace(kind=reading.kind or message.kind)
    costs, is_unknown = reading.price(values)
    return GridParts(costs, rule, placement=placement, unknown=is_unknown, occupancy=reading)
