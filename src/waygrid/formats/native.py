"""Opens `.waygrid` files, which `Grid.save` writes."""

from dataclasses import replace

from .._grid_access import grid_from, lattice
from .._map import archive
from ..errors import WaygridError
from ..grid import Grid
from ..moves import Moves
from .request import Request


def read(request: Request) -> Grid:
    parts = archive.read(request.file, request.max_side)
    # A layout that only the saved moves chose, and not the map, gives way to a whole new rule.
    is_free = parts.placement is None or parts.placement.stagger is None
    given = request.moves
    moves = given if is_free and isinstance(given, Moves) else request.rule(parts.moves)
    if parts.elevation is not None:
        moves = replace(moves, charge="mean")
        has_same_steps = lattice.steps(moves) == lattice.steps(parts.moves)
        if parts.elevation.slope is None and not (
            has_same_steps and moves.wrap == parts.moves.wrap
        ):
            raise WaygridError(
                "it holds what a slope function gave for its own steps, so it cannot take others"
            )
    return grid_from(parts._replace(moves=moves))
