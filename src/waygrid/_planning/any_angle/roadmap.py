"""A grid of the places at which a body fits, on which the ordinary search finds its way.

There is a *node* for each cell. A body that needs an odd number of columns has its nodes in the
middles of columns, and one that needs an even number has them on the lines between. Rows likewise.
So a node is in the very middle of the narrowest corridor that the body fits, and a step between
open nodes is always clear. For a square, and for a disc no wider than a cell, the nodes connect
all that the body can. A wider disc also gets links, through the gaps of gaps.py.
Where costs differ, nodes that lie between cells are split, as quarters.py explains.

A roadmap is kept between queries, and follows the map's edits in windows round them.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry.free_space import FreeSpace
from ..._core.map import queries
from ..._core.map.editor import Editor
from ..._core.map.terrain import Terrain
from ..._inputs.cells import Cell, cell_at
from ..._inputs.costs import MAX_CELLS, WALL, Costs
from ..._map.context import Context
from ..._map.parts import GridParts
from ...moves import Corners, Moves
from ...placement import Point
from ..query import read_query
from ..routes import find_route
from . import quarters
from .body import POINT_HALF, Body, is_side
from .frame import Frame
from .gaps import Gaps, Way

# Steps on a grid are up to this much longer than the straight line. Links are made as much dearer,
# so that the search neither favours them nor has to weaken its heuristic for them.
GRID_DETOUR = math.hypot(1, math.sqrt(2) - 1)
# A point that passes a wall's corner is a hair inside the cell beside it, which the search does not
# charge for. Past this ratio between costs, that hair can cost a hundredth of a step.
_MOST_CONTRAST = 0.01 / POINT_HALF
# Edits are followed in tiles of this side, unless they touch more than this share of the tiles.
_TILE = 16
_MOST_TILES = 1 / 16


class Kind(NamedTuple):
    """How a roadmap's steps are taken, which depends on the map's costs as well as on the body."""

    corners: Corners
    in_quarters: bool


class Graph(NamedTuple):
    """A grid to search, and where its cells lie on the lattice."""

    terrain: Terrain
    origin: Point  # of its first cell's centre
    pitch: float
    cost_factor: float  # turns its costs into the map's
    starts: list[Cell]  # those that are joined to the start of a trip
    goals: list[Cell]


def kind_of_roadmap(body: Body, terrain: Terrain) -> Kind:
    moves = terrain.moves
    corners: Corners = moves.corners if body.is_point and moves.count > 4 else "never"
    if terrain.uniform:
        return Kind(corners, False)
    if body.is_point and corners == "never":
        return Kind("one", False)  # it can pass between a wall and dear ground without paying
    return Kind(corners, _offset_for(body) != (0.5, 0.5) and 4 * terrain.size <= MAX_CELLS)


def _offset_for(body: Body) -> Point:
    columns, rows = body.extent
    if body.has_gaps and not math.isclose(*body.half, rel_tol=1e-12):
        return 0.0, 0.0  # an ellipse may meet a corner between two cells' centres
    return columns % 2 / 2, rows % 2 / 2


def _fitting(space: FreeSpace, columns: range, rows: range, offset: Point) -> NDArray[np.bool_]:
    """Whether a body fits at an offset in each cell of a window, and one more each way."""
    mask = np.empty((len(rows) + 1, len(columns) + 1), np.uint8)
    space.mark_fitting((columns.start + offset[0], rows.start + offset[1]), mask)
    return mask.view(np.bool_)


class Roadmap:
    """The nodes of one shape of body on one grid. It keeps no terrain of that grid's.

    Attributes:
        offset: Where node (0, 0) is on the lattice.
        cuts_corners: Whether a step may touch the corner of a wall, as only a point's can.
        gaps: The tight gaps, if the body has any that the nodes miss.
    """

    def __init__(self, body: Body, kind: Kind, frame: Frame, context: Context) -> None:
        self._body, self._frame, self._extent = body, frame, body.extent
        self.offset, self.cuts_corners = _offset_for(body), kind.corners != "never"
        self._split = 2 if kind.in_quarters else 1  # the search's cells along a cell's side
        moves = Moves(8, kind.corners, charge="mean")  # as a line pays
        placement = context.placement
        self._context = Context(
            moves, quarters.placement_of(placement) if kind.in_quarters else placement
        )
        self._has_own_steps = (
            self._extent == (1, 1) and replace(context.moves, charge="mean") == moves
        )
        self._nodes: Editor | None = None
        self._stale: set[Cell] = set()  # the tiles that have been edited
        self.gaps: Gaps | None = None
        self._links: dict[tuple[Cell, Cell], Way] = {}  # the way that each stands for
        # It may still mark links that have gone.
        self._is_entrance: NDArray[np.bool_] = np.zeros((0, 0), np.bool_)

    def note_edits(self, cells: Iterable[int], width: int) -> None:
        """Remember cells that have changed, until the roadmap is next used."""
        self._stale.update((cell % width // _TILE, cell // width // _TILE) for cell in cells)

    def repaired(self, terrain: Terrain) -> Terrain:
        """Bring the nodes up to date with the grid's terrain. Returns the terrain to search."""
        pays_as_a_line = terrain.uniform or terrain.moves.charge == "mean"
        if self._has_own_steps and pays_as_a_line and terrain.elevation is None:
            return terrain
        if self._nodes is None or self._stale:
            nodes, self._nodes = self._nodes, None  # if this is interrupted, the next starts afresh
            if nodes is None or len(self._stale) > 1 + _MOST_TILES * terrain.size / _TILE**2:
                nodes = self._build(terrain)
            else:
                self._repair(nodes, terrain)
            self._stale.clear()
            self._nodes = nodes
        return self._nodes.terrain

    def has_all_routes(self, terrain: Terrain) -> bool:
        """Whether the roadmap has, and prices, each route of the grid that the body fits along."""
        if self.cuts_corners and terrain.contrast > _MOST_CONTRAST:
            return False
        has_same_steps = terrain.moves.kind == "square" and self.offset == (0.5, 0.5)
        return has_same_steps and (terrain.uniform or self.gaps is None)

    def nodes_round(self, nodes: Terrain, point: Point) -> list[Point]:
        """The open nodes at the corners of a point's square, nearest first."""
        (u, v), (dx, dy), width, height = point, self.offset, nodes.width, nodes.height
        left, top, split = math.floor(u - dx), math.floor(v - dy), self._split
        found = [
            (x + dx, y + dy)
            for y in (top + 1, top)
            for x in (left + 1, left)
            if 0 <= split * x < width
            and 0 <= split * y < height
            and nodes.cost_at(split * (y * width + x)) < WALL
        ]
        found.sort(key=lambda node: math.dist(node, point))
        return found

    def route(self, nodes: Terrain, out: list[Point], back: list[Point]) -> NDArray[np.int32]:
        """Search between the nodes at which two lines end. Returns the cells, if there is a way."""
        ends = self._cell_for(out[-1], out[-2]), self._cell_for(back[-1], back[-2])
        return find_route(nodes, read_query(nodes, *ends, "auto", {}), self._context, None).array

    def as_graph(self, nodes: Terrain, *ways_in: list[list[Point]]) -> "Graph":
        """The roadmap for the caller to search. `ways_in` are the lines that join the start to it,
        and then those for the goal."""
        ends = [[self._cell_for(way[-1], way[-2]) for way in ways] for ways in ways_in]
        origin = self.offset if self._split == 1 else (0.25, 0.25)
        pitch = 1 / self._split
        return Graph(nodes, origin, pitch, 1 if self._frame.on_ground else pitch, *ends)

    def is_plain(self, cells: NDArray[np.int32]) -> bool:
        """Whether a route's cells, moved by the offset, are a clear path as they stand."""
        return self._split == 1 and not self.cuts_corners and not self._link_entrances_in(cells)

    def path_along(
        self, space: FreeSpace, before: list[Point], cells: NDArray[np.int32], after: list[Point]
    ) -> list[Point]:
        """The points of a route, between some others. It is clear, but for corners that it cuts."""
        nodes = cells if self._split == 1 else quarters.nodes_of(cells, self.offset)
        points: list[Point] = list(zip(*(nodes + self.offset).T.tolist(), strict=True))
        places = points.copy()
        if self._split == 2:
            places = list(map(partial(quarters.place_in, space), points, cells.tolist()))
        for i in reversed(self._link_entrances_in(cells)):
            (x, y), (u, v) = cells[i : i + 2].tolist()
            if way := self._links.get(((x, y), (u, v))):
                points[i + 1 : i + 1] = places[i + 1 : i + 1] = way.points[1:-1]
        path = before + points + after
        return (
            path
            if self._split == 1
            else quarters.path_through(space, path, before + places + after)
        )

    def _cell_for(self, node: Point, towards: Point) -> Cell:
        """The cell of the search that stands for a node, on the side of another point."""
        if self._split == 2:
            return quarters.quarter_at(node, towards)
        return int(node[0]), int(node[1])

    def _link_entrances_in(self, cells: NDArray[np.int32]) -> list[int]:
        """The places in a route, its end aside, at which a link begins."""
        if not self._links:
            return []
        places: list[int] = self._is_entrance[cells[:-1, 1], cells[:-1, 0]].nonzero()[0].tolist()
        return places

    def _build(self, terrain: Terrain) -> Editor:
        self.gaps, self._links = Gaps(self.offset) if self._body.has_gaps else None, {}
        costs = self._costs_in(terrain, range(terrain.width), range(terrain.height))[0]
        self._is_entrance = np.zeros(costs.shape, np.bool_)
        nodes = GridParts(costs, self._context.moves, placement=self._context.placement).build()
        for a, b in self._blocks(terrain):
            for (x, y), (u, v) in self._steps_between(*(cell_at(n, terrain.width) for n in (a, b))):
                nodes.set_passage(False, y * len(costs.T) + x, v * len(costs.T) + u, 0, False)
        self._relink(nodes)
        return nodes

    def _repair(self, nodes: Editor, terrain: Terrain) -> None:
        gaps_changed = False
        across, down = (side // 2 + 2 for side in self._extent)
        for x, y in (np.array(list(self._stale)) * _TILE).tolist():
            columns = range(max(x - across, 0), min(x + _TILE + across, terrain.width))
            rows = range(max(y - down, 0), min(y + _TILE + down, terrain.height))
            costs, changed = self._costs_in(terrain, columns, rows)
            nodes.set_area(self._split * columns.start, self._split * rows.start, 1, 1, costs)
            gaps_changed |= changed
        if gaps_changed:
            self._relink(nodes)

    def _costs_in(self, terrain: Terrain, columns: range, rows: range) -> tuple[Costs, bool]:
        """The costs to search in a window. This updates its gaps, and says if those changed."""
        space, costs = self._body.space_on(terrain, self._frame), np.asarray(terrain)
        corner = columns.start, rows.start
        fits_at = partial(_fitting, space, columns, rows)
        fits, changed = fits_at(self.offset), False
        if self.gaps is not None:
            changed = self.gaps.update(space, corner, fits, self._near_room(terrain, columns, rows))
        if self._split == 2:
            return quarters.costs_of(costs, corner, self.offset, fits, fits_at), changed
        window = costs[rows.start : rows.stop, columns.start : columns.stop]
        return np.where(fits[:-1, :-1], window, WALL), changed

    def _near_room(self, terrain: Terrain, columns: range, rows: range) -> NDArray[np.bool_]:
        """A mask that has all the nodes within half a cell of a place where the disc fits. A disc
        that is half a cell thinner fits at those."""
        width, height = self._body.half
        scale = 1 - (0.5 + POINT_HALF) / min(width, height)
        if scale * min(width, height) <= POINT_HALF:
            return np.ones((len(rows) + 1, len(columns) + 1), np.bool_)
        thinner = Body((scale * width, scale * height), True).space_on(terrain, self._frame)
        return _fitting(thinner, columns, rows, self.offset)

    def _blocks(self, terrain: Terrain) -> set[tuple[int, int]]:
        """The steps between nodes that cross a block. Along an axis on which the body is wider
        than a cell, it is on the block at one end of such a step, so that node is closed."""
        width, (columns, rows), steps = terrain.width, self._extent, set()
        if self.offset == (0, 0):
            return set()
        for a, b in queries.passages(terrain, False):
            x, y = cell_at(a, width)
            if not is_side(a, b, width):
                continue
            if abs(a - b) == width and rows == 1:
                covering = range(max(x - (columns - 1) // 2, 0), min(x + columns // 2 + 1, width))
                steps |= {(a + u - x, b + u - x) for u in covering}
            elif abs(a - b) != width and columns == 1:
                covering = range(
                    max(y - (rows - 1) // 2, 0), min(y + rows // 2 + 1, terrain.height)
                )
                steps |= {(a + (v - y) * width, b + (v - y) * width) for v in covering}
        return steps

    def _steps_between(self, a: Cell, b: Cell) -> list[tuple[Cell, Cell]]:
        """The straight steps of the search that go from one node to the next."""
        if self._split == 1:
            return [(a, b)]
        node, sides = (a[0] + self.offset[0], a[1] + self.offset[1]), product((-1, 1), repeat=2)
        dx, dy = b[0] - a[0], b[1] - a[1]
        starts = {
            quarters.quarter_at(node, (node[0] + (dx or x), node[1] + (dy or y))) for x, y in sides
        }
        return [((x, y), (x + dx, y + dy)) for x, y in starts if min(x, y) >= 0]

    def _relink(self, nodes: Editor) -> None:
        old, width = self._links, nodes.terrain.width
        self._links = {}
        for way in self.gaps.links() if self.gaps else ():
            points = way.points
            ends = self._cell_for(points[0], points[1]), self._cell_for(points[-1], points[-2])
            self._links[ends] = way
        scale = GRID_DETOUR * (1 if self._frame.on_ground else self._split)
        for pair in old.keys() | self._links.keys():
            if (link := self._links.get(pair)) != old.get(pair):
                (x, y), (u, v) = pair
                cost = None if link is None else link.cost * scale
                nodes.set_passage(True, y * width + x, v * width + u, cost, False)
                self._is_entrance[y, x] = True
