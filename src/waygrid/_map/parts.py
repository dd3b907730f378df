"""Everything that a grid holds, as plain data: for saving, pickling and deriving others."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._inputs.cells import AnyCell
from .._inputs.costs import Costs, from_costs
from .._inputs.volume import Spacing, Volume
from ..moves import Moves
from . import passages
from .editing import shaped_costs
from .move_tables import move_tables_for, volume_for
from .passages import Pair

if TYPE_CHECKING:
    from .._world.axes import Axes
    from .._world.occupancy import Reading
    from ..placement import Placement
    from .elevation import Elevation
    from .real_walls import RealWalls


class GridParts(NamedTuple):
    """All that a grid is made from, with no compiled object in it."""

    costs: Costs  # `[y, x]` or `[z, y, x]`. For `build`, a boolean mask of walls will do
    moves: Moves
    start: AnyCell | None = None
    goal: AnyCell | None = None
    links: Mapping[Pair, float] = MappingProxyType({})
    blocks: Collection[Pair] = ()
    placement: Placement | None = None
    real_walls: RealWalls | None = None  # only for a grid from `inflated` or `for_size`
    unknown: NDArray[np.bool_] | None = None  # the space that a robot has not mapped, `[y, x]`
    elevation: Elevation | None = None  # with it, the costs are friction
    occupancy: Reading | None = None  # how a robot's map reads its next messages
    axes: Axes | None = None  # those of the `DataArray` that the map came from
    spacing: Spacing | None = None  # a volume has one, and a flat map none

    @classmethod
    def of(cls, terrain: Terrain, placement: Placement | None) -> Self:
        """Return the parts that the core's map holds. The opposite of `build`."""
        links, blocks = passages.listed(terrain, True), set(passages.listed(terrain, False))
        costs, volume = shaped_costs(terrain), terrain._volume
        parts = cls(costs, terrain.moves, None, None, links, blocks, placement)
        return parts._replace(elevation=terrain.elevation, spacing=volume and volume.spacing)

    def build(self) -> Editor:
        """Make the core's map. This refuses a negative cost, and a bad link or block."""
        height, width = self.costs.shape[-2:]
        volume = self.spacing and volume_for(self.costs.shape, self.moves, self.spacing)
        tables = move_tables_for(self.moves, self.placement, width, height, self.elevation, volume)
        editor = Editor(Terrain(self.costs, tables, self.placement))
        if editor.terrain.cheapest < 0:
            from_costs(self.costs, self.costs.ndim)  # which names the cell
        for (a, b), cost in self.links.items():
            passages.link(editor, a, b, cost, both_ways=False)
        for a, b in self.blocks:
            passages.set_passage(editor, a, b, is_link=False, cost=0, both_ways=False)
        return editor

    def with_moves(self, moves: Moves) -> Self:
        """Return the same map under another rule."""
        real_walls = self._real_walls_with_gap(self._gap(self.moves), self._gap(moves))
        return self._replace(moves=moves, real_walls=real_walls)

    def _gap(self, moves: Moves) -> int:
        return volume_for(self.costs.shape, moves, self.spacing).gap if self.spacing else 0

    def _real_walls_with_gap(self, old: int, new: int) -> RealWalls | None:
        """Number their cells for another gap between floors. Stored data has no gap."""
        if self.real_walls is None or self.spacing is None or old == new:
            return self.real_walls
        depth, height, width = map(int, self.costs.shape)
        before, after = (Volume(width, height, depth, gap, self.spacing) for gap in (old, new))

        def moved(index: int) -> int:
            return index + index // before.per_floor * (new - old) * width

        return self.real_walls._replace(
            too_tight=after.by_index(before.stacked(self.real_walls.too_tight), False),
            blocks={(moved(a), moved(b)) for a, b in self.real_walls.blocks},
        )

    def stored(self) -> dict[str, Any]:
        """Return the parts in the form that pickles and saved grids hold."""
        real_walls = self._real_walls_with_gap(self._gap(self.moves), 0)
        stored = self._asdict() | {"real_walls": real_walls and real_walls.encoded()}
        stored["elevation"] = self.elevation and self.elevation.stored()
        stored["occupancy"] = self.occupancy and self.occupancy.stored()
        if self.unknown is not None:
            from .real_walls import encode_mask

            stored["unknown"] = encode_mask(self.unknown)
        return stored

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """The opposite of `stored`. Data from an earlier version lacks the later parts."""
        from .real_walls import RealWalls, decode_mask

        parts = cls(**stored)
        parts = parts._replace(costs=from_costs(parts.costs, 3 if parts.spacing else 2))
        size, shape = parts.costs.size, parts.costs.shape
        if parts.real_walls is not None:
            parts = parts._replace(real_walls=RealWalls.decoded(parts.real_walls, size))
            parts = parts._replace(
                real_walls=parts._real_walls_with_gap(0, parts._gap(parts.moves))
            )
        if parts.unknown is not None:
            parts = parts._replace(unknown=decode_mask(parts.unknown, size).reshape(shape))
        if parts.occupancy is not None:
            from .._world.occupancy import Reading

            parts = parts._replace(occupancy=Reading.from_stored(parts.occupancy))
        if parts.elevation is not None:
            from .elevation import Elevation

            elevation = Elevation.from_stored(stored["elevation"], parts.moves, shape)
            parts = parts._replace(elevation=elevation)
        return parts
