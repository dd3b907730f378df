"""`TileMap`: one map of tile ids, from which each kind of walker gets a live grid of its own.

Inside, the tiles are a grid whose "cost" at each cell is the code of its id. So slices, masks,
links, blocks, coordinates and threads all work as they do for a grid, with the same code.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ._inputs import tile_ids
from ._inputs.cells import Cell, CellLike
from ._inputs.costs import Costs
from ._inputs.tile_ids import CostTable
from ._map.passages import Pair
from ._map.state import Recipe
from ._map.windows import Span
from .errors import WaygridError, quote
from .grid import CellSize, Grid
from .moves import Moves, as_moves

if TYPE_CHECKING:
    from .placement import Placement


@dataclass(frozen=True, eq=False)
class MapObject:
    """An object of a Tiled map, or an entity of an LDtk level.

    Attributes:
        name: Its name, which may be empty. For an entity, its identifier.
        kind: Its class. For an entity, its identifier.
        layer: The name of its layer.
        cell: The cell at its middle, or None if that is off the map.
        point: Its middle, in the editor's pixels.
        cells: All the cells of the map that it covers, as an n x 2 array of x and y.
        properties: Its custom properties, or an entity's fields, by name.
    """

    name: str
    kind: str
    layer: str
    cell: Cell | None
    point: tuple[float, float]
    cells: NDArray[np.int32] = field(repr=False)
    properties: dict[str, Any] = field(repr=False)


class TileMap:
    """A map of tile ids, with a live `Grid` for each kind of walker.

    `tiles[x, y]` is a cell's id, and `tiles[x, y] = id` edits it. Slices, masks and geometries
    work as they do on a grid. Each edit reaches all the live grids before it returns, in time that
    does not grow with the map. An edit that one of them has no cost for is refused, and changes
    nothing.

    A tile map can be pickled, and live grids that are pickled with it still follow it afterwards.
    `wg.load_tiles` opens a Tiled or LDtk level as one.

    Args:
        ids: The id of each cell, `[y, x]`: numbers, strings or enums. In text, or a list of rows
            of text, each character is an id. A masked cell or NaN has the id None, which is a
            wall unless a table lists it.
        moves: The movement rule of the grids that name none. It says if cells are hexagons.
        cell_size: A cell's size in the world, as for `Grid.from_costs`.
        placement: Where the map lies in the world. By default, a georeferenced xarray
            `DataArray` gives its own.

    Attributes:
        objects: The `MapObject`s of the level that it was loaded from.

    Example:
        >>> import waygrid as wg
        >>> tiles = wg.TileMap([["grass", "water", "grass"]])
        >>> walker = tiles.grid({"grass": 1, "bridge": 1}, default=wg.WALL)
        >>> walker.reachable((0, 0), (2, 0))
        False
        >>> tiles[1, 0] = "bridge"
        >>> walker.route((0, 0), (2, 0)).cost
        2.0
    """

    __slots__ = ("_code_of", "_codes", "_ids", "objects")

    def __init__(
        self,
        ids: Any,
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> None:
        distinct: list[Hashable] = []

        def to_codes(data: Any) -> Costs:
            distinct[:], codes = tile_ids.encode_map(data)
            return codes.astype(np.float64)

        grid = Grid._from_array(ids, to_codes, moves, cell_size, placement)
        self.__setstate__({"codes": grid, "ids": distinct, "objects": []})

    def grid(
        self,
        costs: Mapping[Any, float],
        default: float | None = None,
        moves: int | Moves | None = None,
    ) -> Grid:
        """Make the live grid for one kind of walker.

        Args:
            costs: The cost of each tile id for this walker, or `wg.WALL`. The table is copied.
            default: The cost of any other id. Without it, such an id is an error.
            moves: The walker's movement rule. The default is the tile map's own.

        Returns:
            A grid that follows the tile map's edits, links and blocks, and takes none of its own.
        """
        table, rule = CostTable(costs, default), self._fitted(moves)
        arguments = {"costs": table.costs, "default": table.default, "moves": rule}
        with self._codes._state.lock:
            parts = self._codes._parts()
            prices = table.price(self._ids, parts.costs.astype(np.intp))
            grid = Grid._of(parts._replace(costs=prices, moves=rule))
            pricing = _Pricing(table, self._ids)
            self._codes._state.add_follower(grid._state, pricing, Recipe(self, "grid", arguments))
        return grid

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._codes.width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._codes.height

    @property
    def moves(self) -> Moves:
        """The movement rule of the grids that name none."""
        return self._codes.moves

    @property
    def placement(self) -> Placement | None:
        """Where the map lies in the world, if that is known."""
        return self._codes.placement

    @property
    def ids(self) -> NDArray[np.object_]:
        """A new `[y, x]` array of the ids. `tiles.ids == id` is a mask of one kind of tile."""
        return self._decoded(self._codes.costs)

    @property
    def links(self) -> dict[Pair, float]:
        """The links, as for `Grid.links`."""
        return self._codes.links

    @property
    def blocks(self) -> set[Pair]:
        """The blocks, as for `Grid.blocks`."""
        return self._codes.blocks

    def __getitem__(self, key: Any) -> Any:
        codes = self._codes[key]
        return self._ids[int(codes)] if isinstance(codes, float) else self._decoded(codes)

    def __setitem__(self, key: Any, tile: Any) -> None:
        distinct, which = tile_ids.encode(tile)
        state = self._codes._state
        with state.lock:
            for rule in state.rules():
                if isinstance(rule, _Pricing):
                    rule.check(distinct)
            for new in distinct:
                if new not in self._code_of:
                    self._ids.append(new)  # first, so that no Ctrl-C leaves a code without its id
                    self._code_of[new] = len(self._ids) - 1
            codes = [float(self._code_of[new]) for new in distinct]
            state.write(key, np.array(codes)[which] if which.ndim else codes[0])

    __iter__ = None  # or Python would iterate through __getitem__

    def link(self, a: CellLike, b: CellLike, cost: float, both_ways: bool = True) -> None:
        """Add a link, such as a portal, for every walker.

        Args:
            a: The cell at which the link begins.
            b: The cell at which it ends.
            cost: The whole cost of the step.
            both_ways: Whether to add the link from `b` to `a` too.
        """
        self._codes.link(a, b, cost, both_ways)

    def unlink(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Remove a link, if there is one.

        Args:
            a: The cell at which the link begins.
            b: The cell at which it ends.
            both_ways: Whether to remove the link from `b` to `a` too.
        """
        self._codes.unlink(a, b, both_ways)

    def block(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Bar a step, as a thin wall does, for every walker.

        Args:
            a: The cell at which the step begins.
            b: The cell at which it ends, which touches `a`.
            both_ways: Whether to bar the step from `b` to `a` too.
        """
        self._codes.block(a, b, both_ways)

    def unblock(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Remove a block, if there is one.

        Args:
            a: The cell at which the step begins.
            b: The cell at which it ends, which touches `a`.
            both_ways: Whether to remove the block from `b` to `a` too.
        """
        self._codes.unblock(a, b, both_ways)

    def to_cell(self, point: Any, *, size: int = 1) -> Any:
        """Find the cell that holds a point, as `Grid.to_cell` does.

        Args:
            point: (x, y) in world coordinates, or many of them.
            size: The side of a square unit whose centre the point is.
        """
        return self._codes.to_cell(point, size=size)

    def to_world(self, cell: Any, *, size: int = 1) -> Any:
        """Find the centre of a cell, as `Grid.to_world` does.

        Args:
            cell: (x, y), or many cells.
            size: The side of a square unit whose top left cell this is.
        """
        return self._codes.to_world(cell, size=size)

    def copy(self) -> Self:
        """Make a tile map that is edited separately, and has no live grids yet."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        with self._codes._state.lock:
            return {"codes": self._codes.copy(), "ids": [*self._ids], "objects": [*self.objects]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._codes: Grid = state["codes"]
        self._ids: list[Hashable] = state["ids"]  # by code; it only grows
        self._code_of = {tile: code for code, tile in enumerate(self._ids)}
        self.objects: list[MapObject] = state["objects"]

    def __repr__(self) -> str:
        return f"<TileMap {self.width} x {self.height}>"

    def _decoded(self, codes: Costs) -> NDArray[np.object_]:
        return np.fromiter(self._ids, object)[codes.astype(np.intp)]

    def _fitted(self, moves: int | Moves | None) -> Moves:
        """A walker's moves. A plain number keeps the map's wrapping and the shape of its cells."""
        own = self.moves
        if moves is None:
            return own
        rule = as_moves(moves)
        if not isinstance(moves, Moves) and own.kind in ("square", "staggered"):
            return replace(own, count=rule.count)
        is_fixed = own.layout is not None or self.placement is not None
        is_same_shape = rule.layout == own.layout and (not own.layout or rule.kind == own.kind)
        if is_fixed and not is_same_shape:
            raise WaygridError(
                f"the moves {quote(moves)} do not fit this map's {own.kind} cells: leave them out, "
                "or give TileMap the right ones"
            )
        return rule


class _Pricing:
    """The rule (see _map/derivation.py) that turns the codes of tiles into one walker's costs."""

    reach = (0, 0)
    grows_walls = False
    size = 1

    def __init__(self, table: CostTable, ids: list[Hashable]) -> None:
        self._table, self._ids = table, ids
        self._lookup = table.lookup(ids)

    def check(self, tiles: list[Hashable]) -> None:
        for tile in tiles:
            if self._table.get(tile) is None:
                raise WaygridError(
                    f"tile id {quote(tile)} is not in the cost table of one of this map's live "
                    f"grids, which has {quote(list(self._table.costs))}: list it, or give default="
                )

    def check_blocks(self) -> None:
        """Blocks are carried over as they are."""

    def apply(
        self, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
    ) -> tuple[Costs, Collection[Pair]]:
        if new_ids := self._ids[len(self._lookup) :]:
            self._lookup = np.append(self._lookup, self._table.lookup(new_ids))
        return self._lookup[costs.astype(np.intp)], blocks
