"""Stacks flat maps into a volume, and takes one floor out of a volume."""

from collections.abc import Sequence

import numpy as np

from .._core.map import queries
from .._core.map.terrain import Terrain
from .._inputs.cells import AnyCell, cell_at
from .._inputs.scalars import whole
from .._world.coordinates import is_in_metres
from ..errors import WaygridError, quote
from ..moves import Moves, is_flat
from .editing import shaped_costs
from .move_tables import volume_for
from .parts import GridParts
from .passages import Pair
from .real_walls import RealWalls

_SPACING = 1.0, 1.0, 1.0


def stacked(floors: Sequence[GridParts]) -> GridParts:
    """Return the volume that has these floors, from z = 0 up."""
    for z, floor in enumerate(floors):
        _check_fits(floor, z, floors[0])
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
        real_walls=_stacked_real_walls(floors),
        spacing=_SPACING,
    )


def _stacked_real_walls(floors: Sequence[GridParts]) -> RealWalls | None:
    if all(floor.real_walls is None for floor in floors):
        return None
    shape = floors[0].costs.shape
    volume = volume_for((len(floors), *shape), floors[0].moves, _SPACING)
    each = [it.real_walls or RealWalls.of(np.zeros(shape, np.bool_), it.blocks) for it in floors]
    too_tight = np.stack([walls.too_tight for walls in each]).reshape(volume.shape)
    per_floor = volume.per_floor
    blocks = {
        (z * per_floor + a, z * per_floor + b) for z, it in enumerate(each) for a, b in it.blocks
    }
    return RealWalls(volume.by_index(too_tight, False), blocks, each[0].size)


def _check_fits(floor: GridParts, z: int, first: GridParts) -> None:
    if floor.costs.shape != first.costs.shape:
        sizes = ["{1} x {0}".format(*each.costs.shape) for each in (floor, first)]
        raise WaygridError(f"floor {z} is {sizes[0]} and floor 0 is {sizes[1]}: give one size")
    if floor.moves != first.moves:
        raise WaygridError(
            f"floor {z} has {floor.moves!r} and floor 0 has {first.moves!r}: give one rule"
        )
    side, first_side = (each.real_walls.size if each.real_walls else 1 for each in (floor, first))
    if side != first_side:
        raise WaygridError(
            f"floor {z} is for a unit of size {side} and floor 0 for one of size {first_side}: "
            "give each the same for_size"
        )
    if floor.elevation is not None or is_in_metres(floor.placement):
        raise WaygridError(
            f"floor {z} is in metres, and from_floors would lose its scale: use Grid3D.from_costs("
            "[floor.costs for floor in floors], moves=..., spacing=...) with a cell's size, so "
            "that steps and radii are in metres"
        )


def one_floor(terrain: Terrain, real_walls: RealWalls | None, floor: object) -> GridParts:
    """Return the flat map that is one floor of a volume."""
    volume, z, moves = terrain._volume, whole(floor), terrain.moves
    assert volume is not None
    if z is None or not 0 <= z < volume.depth:
        raise WaygridError(
            f"z must be a whole number from 0 to {volume.depth - 1}, not {quote(floor)}"
        )
    if not is_flat(moves):
        moves = Moves(4 if moves.count <= 6 else 8, corners=moves.corners, charge=moves.charge)
    width, first = volume.width, z * volume.per_floor
    cells = range(first, first + volume.height * width)

    def passages(are_links: bool) -> dict[Pair, float]:
        starts = np.arange(first, cells.stop, dtype=np.uint32)
        return {
            (cell_at(a - first, width), cell_at(b - first, width)): cost
            for (a, b), cost in queries.passages(terrain, are_links, starts).items()
            if b in cells
        }

    if real_walls is not None:
        real_walls = RealWalls(
            real_walls.too_tight[first : cells.stop].copy(),
            {(a - first, b - first) for a, b in real_walls.blocks if a in cells and b in cells},
            real_walls.size,
        )
    costs = shaped_costs(terrain)[z]
    links, blocks = (passages(True), passages(False)) if terrain.has_passages else ({}, {})
    return GridParts(costs, moves, links=links, blocks=blocks.keys(), real_walls=real_walls)


def on_floor(cell: AnyCell | None, z: int) -> AnyCell | None:
    """Return a voxel's (x, y) if it is on this floor."""
    return cell[:2] if cell and cell[2] == z else None
