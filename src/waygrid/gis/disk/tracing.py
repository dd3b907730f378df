"""Follows a route from a cell to its source, through a field's costs and the raster under them.

No directions are stored. A tile's field is run again, from the sources in it or in its halo, and
from those cells of its rim that cost less than the cell. That field's route leads to one of them,
and the next tile goes on from there. The cost falls each time, so this ends.

On free ground the cost may stay level for many tiles. There a breadth-first search over the tiles
looks for one in which it falls.

Where routes tie, a tile cannot tell which of them runs straight. So if the ground round the whole
route fits in memory, one last field over that ground picks the route, as a field in memory does.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._grid_access import running_costs
from ..._inputs.cells import Cell, as_list
from ..._inputs.costs import Costs
from ...errors import WaygridError
from ...field import Field
from ...formats.band import Window
from ...grid import Grid
from .source import Question
from .tiles import Lines, Seeds, Tile, TileId, Tiling, spread

_SAME_COST = 1e-12  # the share by which two sums for equally cheap ways may differ
_MARGIN = 64  # the cells round a route in which to look for a straighter one


class Leg(NamedTuple):
    """A part of a route, listed towards the source, with the cost of each of its steps."""

    cells: Lines
    step_costs: Costs

    @property
    def end(self) -> Cell:
        x, y = self.cells[-1].tolist()
        return x, y


class Tracer:
    """Traces routes through one finished field."""

    def __init__(
        self, question: Question, tiling: Tiling, read_costs: Callable[[Window], Costs]
    ) -> None:
        self._tiling, self._read_ground, self._read_costs = tiling, question.read_ground, read_costs
        self._sources, self._inward = question.sources, question.inward
        self._largest_start = float(np.abs(self._sources.costs).max(initial=0))

    def trace(self, cell: Cell) -> Leg:
        """Return the whole way from a cell that the field reaches to its source."""
        legs, is_at_source = [Leg(np.array([cell]), np.empty(0))], False
        while not is_at_source:
            more, is_at_source = self._descend(legs[-1].end)
            legs += more
        cells = np.concatenate([legs[0].cells, *(leg.cells[1:] for leg in legs)])
        return Leg(cells, np.concatenate([leg.step_costs for leg in legs]))

    def straightened(self, way: Leg, most_cells: int) -> Leg:
        """Return the equally cheap way that one field over the ground round a traced way gives,
        or the same way if that ground has more than `most_cells`."""
        tile = self._tiling.around(way.cells[:, 0], way.cells[:, 1], _MARGIN)
        if math.prod(tile.shape) > most_cells:
            return way
        cell = int(way.cells[0, 0]), int(way.cells[0, 1])
        grid, starts = tile.grid(tile.gather(self._read_ground)), tile.starting_costs(self._sources)
        field = spread(grid, starts, self._inward, sum(self._level_and_slack(cell)))
        return self._leg(tile, field, cell, self._inward)[0]

    def _level_and_slack(self, cell: Cell) -> tuple[float, float]:
        """Return a cell's cost, and by how much another sum for it may differ."""
        level = float(self._read_costs(Window(*cell, 1, 1))[0, 0])
        return level, _SAME_COST * (abs(level) + self._largest_start)

    def _descend(self, cell: Cell) -> tuple[list[Leg], bool]:
        """Return the way to a source or to a cheaper cell, and whether it is to a source."""
        level, slack = self._level_and_slack(cell)
        came_from: dict[Cell, tuple[TileId, Seeds] | None] = {cell: None}
        frontier = deque(self._tiling.by_tile(_free_seeds([cell])))
        while frontier:
            tile_id, entries = frontier.popleft()
            tile, grid = self._open(tile_id)
            (costs,) = tile.gather(lambda window: [self._read_costs(window)])
            at_sources = tile.starting_costs(self._sources)
            exits = np.minimum(at_sources, np.where(tile.rim & (costs < level), costs, np.inf))
            field = spread(grid, exits, self._inward, level + slack)
            places = tile.places_of(entries)
            if len(reached := np.flatnonzero(field.mask[places.y, places.x])):
                entry = int(entries.x[reached[0]]), int(entries.y[reached[0]])
                leg, (x, y) = self._leg(tile, field, entry, self._inward)
                if exits[y, x] == np.inf:  # no progress, so to go on would be to loop
                    break
                is_at_source = at_sources[y, x] == exits[y, x]
                return [*self._way_to(entry, came_from, slack), leg], is_at_source

            is_level = self._flood(tile, grid, entries, slack).mask & (costs <= level + slack)
            beyond = tile.marked(is_level & tile.rim, costs)
            cells = as_list(np.column_stack([beyond.x, beyond.y]))
            cells = [each for each in cells if each not in came_from]
            came_from.update(dict.fromkeys(cells, (tile_id, entries)))
            frontier.extend(self._tiling.by_tile(_free_seeds(cells)))
        raise WaygridError(f"no way to {cell} has its cost: has the raster or the field changed?")

    def _way_to(
        self, cell: Cell, came_from: dict[Cell, tuple[TileId, Seeds] | None], slack: float
    ) -> list[Leg]:
        """Return the legs over level ground by which the breadth-first search came to a cell."""
        legs = []
        while (before := came_from[cell]) is not None:
            tile, grid = self._open(before[0])
            flood = self._flood(tile, grid, before[1], slack)
            back, _ = self._leg(tile, flood, cell, not self._inward)
            legs.append(Leg(back.cells[::-1], back.step_costs[::-1]))
            cell = back.end
        return legs[::-1]

    def _flood(self, tile: Tile, grid: Grid, entries: Seeds, slack: float) -> Field:
        """Find the cells to which the trace can go on from the entries at no cost."""
        return spread(grid, tile.starting_costs(entries), not self._inward, slack)

    def _open(self, tile_id: TileId) -> tuple[Tile, Grid]:
        tile = self._tiling.tile(tile_id)
        return tile, tile.grid(tile.gather(self._read_ground))

    @staticmethod
    def _leg(tile: Tile, field: Field, cell: Cell, inward: bool) -> tuple[Leg, Cell]:
        """Return the way from a cell to a source of a tile's field, and that source's place."""
        place = int(tile.across.places_of(cell[0])), int(tile.down.places_of(cell[1]))
        route, order = field.route(place), 1 if inward else -1
        places = route.array[::order]
        step_costs = np.diff(running_costs(route))[::order]
        return Leg(tile.cells_of(places), step_costs), as_list(places[-1:])[0]


def _free_seeds(cells: list[Cell]) -> Seeds:
    x, y = np.array(cells, np.int64).reshape(-1, 2).T
    return Seeds(x, y, np.zeros(len(cells)))
