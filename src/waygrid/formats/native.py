"""Opens `.waygrid` files, which a grid's `save` writes."""

from dataclasses import replace

from .._grid_access import any_grid_from, lattice
from .._inputs.volume import as_spacing
from .._map import archive
from ..errors import WaygridError
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Moves, is_flat
from .request import Request


def read(request: Request) -> Grid | Grid3D:
    parts = archive.read(request.file, request.max_side, request.volume_size)
    if parts.spacing and request.spacing is not None:
        parts = parts._replace(spacing=as_spacing(request.spacing))
    # A layout that only the saved moves chose, and not the map, gives way to a whole new rule.
    is_free = parts.placement is None or parts.placement.stagger is None
    given = request.moves
    moves = given if is_free and isinstance(given, Moves) else request.rule(parts.moves)
    if parts.elevation is not None and is_flat(moves):
        moves = replace(moves, charge="mean")
        has_same_steps = lattice.steps(moves) == lattice.steps(parts.moves)
        if parts.elevation.slope is None and not (
            has_same_steps and moves.wrap == parts.moves.wrap
        ):
            raise WaygridError(
                "it holds what a slope function gave for its own steps, so it cannot take others"
            )
    return any_grid_from(parts.with_moves(moves))
