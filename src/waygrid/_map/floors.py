"""Stacks flat maps into a volume, and takes one floor out of a volume."""

from collections.abc import Sequence

import numpy as np

from .._inputs.cells import AnyCell
from .._inputs.costs import check_size
from .._inputs.scalars import whole
from ..errors import WaygridError, quote
from ..moves import Moves, is_flat
from .parts import GridParts


def stacked(floors: Sequence[GridParts]) -> GridParts:
    """Return the volume that has these floors, from z = 0 up."""
    for z, floor in enumerate(floors):
        _check_fits(floor, z, floors[0])
    height, width = floors[0].costs.shape
    check_size(width, height, depth=len(floors))
    numbered = list(enumerate(floors))
    return GridParts(
        np.stack([floor.costs for floor in floors]),
        floors[0].moves,
        start=next(((*floor.start, z) for z, floor in numbered if floor.start), None),
        goal=next(((*floor.goal, z) for z, floor in numbered if floor.goal), None),
        links={
            ((*a, z), (*b, z)): cost
            for z, floor in numbered
            for (a, b), cost in floor.links.items()
        },
        blocks=[((*a, z), (*b, z)) for z, floor in numbered for a, b in floor.blocks],
        spacing=(1.0, 1.0, 1.0),
    )


def _check_fits(floor: GridParts, z: int, first: GridParts) -> None:
    if floor.costs.shape != first.costs.shape:
        sizes = ["{1} x {0}".format(*each.costs.shape) for each in (floor, first)]
        raise WaygridError(f"floor {z} is {sizes[0]} and floor 0 is {sizes[1]}: give one size")
    if floor.moves != first.moves:
        raise WaygridError(
            f"floor {z} has {floor.moves!r} and floor 0 has {first.moves!r}: give one rule"
        )
    if floor.elevation is not None or (floor.placement and floor.placement.surface != "cells"):
        raise WaygridError(
            f"floor {z} measures its steps on the ground, by its heights or its raster's cells, "
            "which a Grid3D cannot keep: give its costs to Grid3D.from_costs, with a spacing"
        )


def one_floor(volume: GridParts, floor: object) -> GridParts:
    """Return the flat map that is one floor of a volume."""
    z, depth, moves = whole(floor), len(volume.costs), volume.moves
    if z is None or not 0 <= z < depth:
        raise WaygridError(f"z must be a whole number from 0 to {depth - 1}, not {quote(floor)}")
    if not is_flat(moves):
        moves = Moves(4 if moves.count <= 6 else 8, corners=moves.corners, charge=moves.charge)

    def flat(cell: AnyCell | None) -> AnyCell | None:
        return cell[:2] if cell and cell[2] == z else None

    links = {(a[:2], b[:2]): cost for (a, b), cost in volume.links.items() if a[2] == b[2] == z}
    blocks = [(a[:2], b[:2]) for a, b in volume.blocks if a[2] == b[2] == z]
    return GridParts(volume.costs[z], moves, flat(volume.start), flat(volume.goal), links, blocks)
