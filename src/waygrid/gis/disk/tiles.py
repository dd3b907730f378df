"""Cuts a map into tiles, and makes an ordinary grid of one tile with its halo.

The halo is at least one step deep, so every step that leaves a tile's own cells is in its grid.
It is deeper than that because a route that runs along a border crosses it again and again, and
each crossing that the halo does not cover costs a visit.

A tile's rows and columns keep the order that they have on the map. Where the halo goes round a
wrapped edge, the grid wraps there too, and a gap of walls stands for the lines that are left out.
So each cell is in a tile once, and the core treats the edge as it does in memory: in degrees, a
step across it is not as long there as back, which the sweeps assume of any other step.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ..._grid_access import lattice
from ..._inputs.cells import Cell
from ..._inputs.costs import WALL, Costs
from ...field import Field
from ...formats.band import Window
from ...grid import Grid
from ...moves import Moves, Wrap
from ...placement import Placement

TileId: TypeAlias = tuple[int, int]  # its column and row among the tiles
Lines: TypeAlias = NDArray[np.int64]
Layers: TypeAlias = list[Costs]  # what a grid is made from; the first has the walls
Builder: TypeAlias = Callable[..., Grid]  # takes the layers, `moves=` and `placement=`

_SIDE_PER_HALO = 24
_GAP = -1  # in place of a line of the map: one of walls


class Seeds(NamedTuple):
    """Cells from which a field spreads, with their costs. A cell may be there twice."""

    x: Lines
    y: Lines
    costs: Costs

    def where(self, chosen: NDArray[Any]) -> "Seeds":
        """Return those that a mask or an array of positions picks."""
        return Seeds(self.x[chosen], self.y[chosen], self.costs[chosen])

    @staticmethod
    def joined(parts: "list[Seeds]") -> "Seeds":
        return Seeds(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Tiling:
    """A map's size, rule and place, and the size of its tiles."""

    width: int
    height: int
    moves: Moves
    placement: Placement | None
    build: Builder
    linked_columns: tuple[tuple[int, int], ...]  # those of a globe that are the same meridian
    side: int

    @property
    def count(self) -> int:
        """How many tiles there are."""
        return -(-self.width // self.side) * -(-self.height // self.side)

    def by_tile(self, seeds: Seeds) -> Iterator[tuple[TileId, Seeds]]:
        """Group some cells of the map by the tiles that own them."""
        numbers = seeds.y // self.side * self.width + seeds.x // self.side
        order = numbers.argsort(kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            if len(group):
                row, column = divmod(int(numbers[group[0]]), self.width)
                yield (column, row), seeds.where(group)

    def tile(self, tile_id: TileId) -> "Tile":
        """Lay out a tile with its halo."""
        left, top = (index * self.side for index in tile_id)
        columns = np.arange(left, min(left + self.side, self.width))
        rows = np.arange(top, min(top + self.side, self.height))
        return self.around(columns, rows, self.side // _SIDE_PER_HALO)

    def around(self, columns: Lines, rows: Lines, halo: int) -> "Tile":
        """Lay out any columns and rows as one tile, with a halo at least so deep."""
        steps = np.abs(lattice.point_steps(self.moves)).max(axis=0).tolist()
        reach_x, reach_y = (max(reach, 1) for reach in steps)
        wraps_x, wraps_y = (axis in self.moves.wrap for axis in "xy")
        columns = _with_halo(columns, max(halo, reach_x), self.width, wraps_x)
        rows = _with_halo(rows, max(halo, reach_y), self.height, wraps_y)
        linked = _in_pairs(np.array(self.linked_columns, np.int64).ravel(), self.width)
        has_links = bool(np.isin(linked, columns).any())
        if has_links:
            columns = np.union1d(columns, linked)
        across = Axis.of(columns, reach_x, self.width, wraps_x)
        down = Axis.of(rows, reach_y, self.height, wraps_y)
        links = across.places_of(np.array(self.linked_columns)).tolist() if has_links else []
        return Tile(self, across, down, links)


def _with_halo(lines: Lines, halo: int, size: int, wraps: bool) -> Lines:
    """Return, in order, the lines of the map that are within `halo` of these."""
    lines = np.unique(lines)
    ends_of_runs = lines[~(np.isin(lines - 1, lines) & np.isin(lines + 1, lines))]
    near = np.add.outer(ends_of_runs, np.arange(-halo, halo + 1)).ravel()
    return _in_pairs(np.append(lines, near % size if wraps else near.clip(0, size - 1)), size)


def _in_pairs(lines: Lines, size: int) -> Lines:
    """Fill out each pair of an even and an odd line, so that shoved lines stay shoved."""
    paired = np.union1d(lines & ~1, lines | 1)
    return paired[paired < size]


class Axis(NamedTuple):
    """The columns, or the rows, of a tile's grid."""

    lines: Lines  # the number that each has on the map
    is_rim: NDArray[np.bool_]  # whether some of its steps lead out of the grid
    wraps: bool

    @classmethod
    def of(cls, lines: Lines, reach: int, size: int, map_wraps: bool) -> "Axis":
        """Lay out sorted lines, with a gap that no step can cross between their runs."""
        breaks = np.flatnonzero(np.diff(lines) > 1) + 1
        lines = np.insert(lines, breaks.repeat(reach + reach % 2), _GAP)
        wraps = map_wraps and lines[[0, -1]].tolist() == [0, size - 1]
        is_rim = np.zeros(len(lines), np.bool_)
        for step in (-reach, reach):
            places = np.arange(len(lines)) + step
            in_grid = lines.take(places, mode="wrap" if wraps else "clip")
            on_map = (lines + step) % size if map_wraps else (lines + step).clip(0, size - 1)
            is_rim |= in_grid != on_map
        return cls(lines, is_rim, wraps)

    def places_of(self, lines: Lines | int) -> Lines:
        """Return the places of some lines of the map, which must be in the grid."""
        places = np.flatnonzero(self.lines != _GAP)
        return places[self.lines[places].searchsorted(lines)]

    def runs(self) -> Iterator[tuple[int, slice]]:
        """Yield the first number and the places of each run of lines that touch on the map."""
        places = np.flatnonzero(self.lines != _GAP)
        for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1):
            yield int(self.lines[run[0]]), slice(int(run[0]), int(run[-1]) + 1)


class Tile(NamedTuple):
    """A tile with its halo. A "place" is a cell of the tile's grid, as opposed to the map's."""

    tiling: Tiling
    across: Axis
    down: Axis
    links: list[tuple[int, int]]  # pairs of columns, by their places

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.down.lines), len(self.across.lines)

    @property
    def rim(self) -> NDArray[np.bool_]:
        """A mask of the places that have steps which the grid lacks."""
        return self.down.is_rim[:, np.newaxis] | self.across.is_rim

    def pieces(self) -> Iterator[tuple[Window, tuple[slice, slice]]]:
        """Yield each window of the map that the tile covers, with its rows and columns here."""
        for (y, rows), (x, columns) in product(self.down.runs(), self.across.runs()):
            yield (
                Window(x, y, columns.stop - columns.start, rows.stop - rows.start),
                (rows, columns),
            )

    def gather(self, read: Callable[[Window], Layers]) -> Layers:
        """Put together the tile's part of some layers, from a function that reads a window."""
        pieces = [(places, read(window)) for window, places in self.pieces()]
        if len(pieces) == 1:
            return pieces[0][1]
        layers = [np.full(self.shape, WALL) for _ in pieces[0][1]]
        for places, parts in pieces:
            for layer, part in zip(layers, parts, strict=True):
                layer[places] = part
        return layers

    def places_of(self, cells: Seeds) -> Seeds:
        """Convert cells that the tile has from the map's coordinates to the grid's."""
        return Seeds(self.across.places_of(cells.x), self.down.places_of(cells.y), cells.costs)

    def cells_of(self, places: NDArray[np.integer[Any]]) -> Lines:
        """Convert an n x 2 array of places to cells of the map."""
        return np.column_stack([self.across.lines[places[:, 0]], self.down.lines[places[:, 1]]])

    def marked(self, mask: NDArray[np.bool_], costs: Costs) -> Seeds:
        """Return the cells of the map at the places in a mask, with their costs."""
        rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
        return Seeds(self.across.lines[columns], self.down.lines[rows], costs[rows, columns])

    def starting_costs(self, seeds: Seeds) -> Costs:
        """Lay out the costs of the seeds that are in the tile or its halo. Elsewhere: infinity."""
        is_here = np.isin(seeds.x, self.across.lines) & np.isin(seeds.y, self.down.lines)
        costs, places = np.full(self.shape, np.inf), self.places_of(seeds.where(is_here))
        np.minimum.at(costs, (places.y, places.x), places.costs)
        return costs

    def grid(self, layers: Layers) -> Grid:
        """Make the grid. Each of its steps costs what it does on the whole map, to the last bit."""
        whole = self.tiling
        placement = whole.placement and _Rows.of(whole.placement, whole.height, self.down.lines)
        wrap = cast(Wrap, "x" * self.across.wraps + "y" * self.down.wraps)
        grid = whole.build(*layers, moves=replace(whole.moves, wrap=wrap), placement=placement)
        for (near, far), y in product(self.links, range(grid.height)):
            grid.link((near, y), (far, y), 0)
        return grid


def spread(grid: Grid, starting_costs: Costs, inward: bool, max_cost: float | None) -> Field:
    """Run a field on a tile's grid, to its sources if `inward` and otherwise from them."""
    make = grid.field_to if inward else grid.field_from
    return make(starting_costs, max_cost=max_cost, workers=1)


class _Rows(Placement):
    """Measures steps as some rows of a whole map do. It does not say where the tile lies.

    A placement with the tile's own transform would round each latitude in another way, and judge
    a projection by the tile alone.
    """

    _whole: tuple[Placement, int]
    _rows: Lines

    @classmethod
    def of(cls, whole: Placement, height: int, rows: Lines) -> "_Rows":
        placement = object.__new__(cls)
        vars(placement).update(vars(whole), _whole=(whole, height), _rows=rows)
        return placement

    def fitted(self, costs: Costs) -> "_Rows":
        return self

    def ground_lengths(self, steps: Any, height: int) -> Costs | None:
        lengths = _lengths_on(*self._whole, tuple(map(tuple, steps)))
        return lengths if lengths is None or len(lengths) == 1 else lengths[self._rows]


@lru_cache(4)
def _lengths_on(placement: Placement, height: int, steps: tuple[Cell, ...]) -> Costs | None:
    return placement.ground_lengths(steps, height)
