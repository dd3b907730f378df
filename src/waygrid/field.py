"""`Field`, the cheapest cost from some cells to every other, or from every cell to them."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Never, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from ._core.map.editor import Editor, Follower
from ._core.search.result import Ending, Result
from ._core.search.tree import spread_owners
from ._core.sweep.short_range import as_tuples
from ._inputs.cell_sets import Cells, is_one_cell
from ._inputs.cells import (
    Cell,
    CellLike,
    CellT,
    as_cells,
    as_list,
    as_pair,
    as_voxel,
    cell_in,
    cells_in,
    index_of,
    indices_in,
    shape_of,
    shaped,
    size_in_words,
)
from ._inputs.options import FieldOptions, checked_options
from ._inputs.volume import Volume, Voxel
from ._map.context import Context
from ._map.move_tables import move_tables_for
from ._planning.overlays import notes_for
from ._planning.round_tree import RoundTree
from ._planning.sources import FieldRequest, Seeds, blocked_sources, query_for, read_request
from ._planning.tree import (
    AnyTree,
    ShortRange,
    SweptTree,
    grow_tree,
    laid_out,
    listed_tree,
    search_short_range,
)
from ._support.notebook import Pictured
from .errors import WaygridError, quote
from .route import Notes, Route, Status, route_from, too_dear

if TYPE_CHECKING:
    from .base_grid import BaseGrid
    from .placement import Placement

Sources: TypeAlias = Cells | Mapping[Cell, float] | Mapping[Voxel, float] | NDArray[np.floating]


class Field(Pictured, Generic[CellT]):
    """The cheapest way between some source cells and every other cell. Games call it a Dijkstra
    map or a flow field, and GIS an accumulated cost surface.

    `Grid.field_from` and `Grid.field_to` make one. `field[x, y]` is a cell's cost, with its
    source's starting cost, and `cell in field` says whether the field reaches it. With
    `points_per_round`, each cost is a number of rounds, and `route` gives the cost in points.

    A field never changes, whatever is done to its grid, and can be pickled. Its arrays are
    read-only, and are built only when they are read. From a `Grid3D`, each cell is `(x, y, z)`, and
    each array `[z, y, x]`.

    Example:
        >>> import waygrid as wg
        >>> field = wg.Grid.from_text(".~.\\n.#.").field_to((0, 0))
        >>> field.costs.tolist()
        [[0.0, 1.0, 6.0], [1.0, inf, 7.0]]
        >>> field.next((2, 1))
        (2, 0)
    """

    # After a pickle it is `FieldRequest.stored`, and None if that pickle is from 0.1.0.
    _request: FieldRequest | tuple[Any, ...] | None = None
    _short_range: ShortRange | None = None  # such a field makes its `_tree` only when it is needed

    def __init__(
        self,
        editor: Editor,
        context: Context,
        sources: Any,
        inward: bool,
        options: FieldOptions,
    ) -> None:
        request = read_request(editor.terrain, sources, inward, options)
        self._solve(editor, context, request, None)

    def _solve(
        self,
        editor: Editor,
        context: Context,
        request: FieldRequest,
        earlier: Field[CellT] | None,
    ) -> None:
        """Work out the field, by repairing an earlier one if that is possible."""
        follower = Follower(editor)  # first, so that no other thread's edit can be missed
        terrain, real_walls, self._request = editor.terrain, editor.real_walls, request
        query, self._seeds = query_for(terrain, request, real_walls)
        self._short_range = search_short_range(terrain, query)
        if self._short_range is None:
            old, tree = earlier and earlier._tree, None
            if earlier and isinstance(old, SweptTree) and self._seeds.match(earlier._seeds):
                tree = old.updated(editor, terrain, query)
            self._tree = tree or grow_tree(terrain, query, request.numbers.get("workers"), follower)
            if query.rounds is not None:
                self._tree = RoundTree.of(terrain, query, self._tree, request.numbers)
        self._size = terrain.width, terrain.height
        self._sources, self._inward = request.sources.cells, request.inward
        self._context, self._version = context, terrain.version
        self._tables = terrain.move_tables
        self._blocked = blocked_sources(terrain, request.sources, self._seeds)

    @property
    def width(self) -> int:
        """The width of the map, in cells."""
        return self._size[0]

    @property
    def height(self) -> int:
        """The height of the map, in cells."""
        return self._size[1] if self._volume is None else self._volume.height

    @cached_property
    def _volume(self) -> Volume | None:
        return self._context.volume

    @property
    def placement(self) -> Placement | None:
        """Where the field's map lies in the world, if that is known."""
        return self._context.placement

    @property
    def sources(self) -> list[CellT]:
        """The starts or goals, in the order given; for a mask, in reading order."""
        return as_list(cells_in(self, self._sources))

    @property
    def blocked(self) -> list[CellT]:
        """Those of `sources` that are walls. The field does not spread from them. If all the
        sources are, each route says `START_BLOCKED` or `GOAL_BLOCKED`."""
        return as_list(cells_in(self, self._blocked))

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each cell's cost, as a `[y, x]` array. It is infinity where the field does not reach."""
        if self._tree.nodes is None:  # not cached: an update has to copy costs that are held
            costs = shaped(self, self._tree.costs)
            return costs if isinstance(self._tree, SweptTree) else _read_only(costs)
        return _read_only(self._costs)

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Whether the field reaches each cell, as a `[y, x]` array."""
        return _read_only(self._mask)

    @property
    def directions(self) -> NDArray[np.int32]:
        """The dx and dy from each cell to its `next` cell, as a `[y, x, 2]` array. They are 0, 0
        at a source, and where the field does not reach."""
        return _read_only(self._directions)

    @property
    def nearest(self) -> NDArray[np.int32]:
        """Which source serves each cell, as a `[y, x]` array of indices into `sources`. It is -1
        where the field does not reach."""
        return _read_only(self._nearest)

    def __getitem__(self, cell: CellLike) -> float:
        slot = self._slot(cell)
        return math.inf if slot < 0 else float(self._tree.costs[slot])

    def __contains__(self, cell: CellLike) -> bool:
        given = as_pair(cell) if self._volume is None else as_voxel(cell)
        is_on_map = min(given) >= 0 and all(map(operator.lt, given[::-1], shape_of(self)))
        return is_on_map and self._slot(given) >= 0

    __iter__ = None  # or Python would iterate through __getitem__

    def cells(self) -> list[CellT]:
        """List the cells that the field reaches, the cheapest first."""
        if self._short_range is not None and self._context.volume is None:
            return as_tuples(self._short_range[0], self._size[0])
        slots = self._tree.reached()
        slots = slots[self._tree.costs[slots].argsort(kind="stable")]
        return as_list(cells_in(self, self._tree.nodes_at(slots)))

    def route(self, cell: CellLike) -> Route[CellT]:
        """Read one route off the field, with no search.

        Args:
            cell: Where the route ends or, in a field to goals, where it starts.

        Returns:
            The route between the cell and its source. If the field does not reach the cell, the
            status is `UNREACHABLE`, or `LIMIT` if `max_cost` cut the field short.
        """
        tree, slot = self._tree, self._slot(cell)
        if slot < 0:
            ending = Ending[tree.ending.name]
            if 0 < len(self._blocked) == len(self._sources):
                ending = Ending.GOAL_BLOCKED if self._inward else Ending.START_BLOCKED
            result = Result(ending, "dijkstra", tree.expanded, self._version)
        elif tree.costs[slot] == math.inf:
            raise too_dear()
        else:
            result = tree.path(slot, self._tables, self._size, self._inward, self._version)
            if isinstance(tree, RoundTree):
                result, ends = tree.priced(result, self._size[0], self._inward)
                return route_from(
                    result, self._context, self._notes.with_rounds(ends, result.steps)
                )
        return route_from(result, self._context, self._notes)

    @overload
    def next(self, cell: CellT) -> CellT | None: ...
    @overload
    def next(self, cell: list[CellT] | NDArray[np.integer[Any]]) -> NDArray[np.int32]: ...
    def next(self, cell: Any) -> CellT | NDArray[np.int32] | None:
        """Find the cell that is one step nearer to a source. Following it always ends.

        In a field from starts, this follows a route backwards.

        Args:
            cell: One cell, or many as a list or an n x 2 array.

        Returns:
            For one cell, the next cell, or None at a source and where the field does not reach.
            For many, an n x 2 array, in which those two kinds of cell stay where they are.
        """
        tree = self._tree
        if is_one_cell(cell):
            slot = self._slot(cell)
            if slot < 0 or (parent := tree.parents_at(np.array([slot])))[0] == slot:
                return None
            following: CellT = cell_in(self, int(tree.nodes_at(parent)[0]))
            return following
        cells = as_cells(cell, self)
        slots = tree.slots(indices_in(self, cells).astype(np.int64))
        moving = slots >= 0
        cells[moving] = cells_in(self, tree.nodes_at(tree.parents_at(slots[moving])))
        return cells

    def updated(self, grid: BaseGrid[CellT], **options: Never) -> Field[CellT]:
        """Make the field with the same sources and options on a grid that has been edited.

        This field stays as it is. The time follows the number of cells whose cost changes, and
        not the size of the map. It is that of a new field if the sources have moved, after more
        than 4,096 edits, for another grid, after a pickle, with `points_per_round`, and for
        staggered maps and steps of more than 4 cells.

        Args:
            grid: The field's grid, or any other of the same size.
            **options: These are refused: for other options, make a new field.

        Returns:
            A field that is equal to a new one.

        Example:
            >>> import waygrid as wg
            >>> grid = wg.Grid.from_text("...\\n...")
            >>> before = grid.field_to((0, 0))
            >>> grid[1, 0] = wg.WALL
            >>> before[2, 0], before.updated(grid)[2, 0]
            (2.0, 4.0)
        """
        checked_options(options, "a field's updated")
        editor, request = getattr(grid, "_editor", None), self._request
        if not isinstance(editor, Editor):
            raise WaygridError(f"updated needs a wg.Grid, not {quote(grid)}")
        if shape_of(grid) != shape_of(self):
            raise WaygridError(
                f"the field is for a {size_in_words(self)} map, and the grid is "
                f"{size_in_words(grid)}: make a new field"
            )
        if editor.terrain.height != self._size[1]:
            raise WaygridError(
                f"the field is for {self._context.moves!r}, and the grid has {grid.moves!r}: "
                "make a new field"
            )
        if request is None:
            raise WaygridError(
                "this field was pickled by version 0.1.0, which did not keep its options: "
                "make a new field"
            )
        if not isinstance(request, FieldRequest):
            request = FieldRequest.from_stored(editor.terrain, request)
        field: Field[CellT] = Field.__new__(Field)
        field._solve(editor, grid._context, request, self)
        return field

    def to_xarray(self) -> Any:
        """Copy the costs into an xarray `DataArray`. This needs the geo extra.

        Returns:
            An array with the map's CRS and coordinates, and with the dimensions of the `DataArray`
            that the map came from, or else y and x. It is NaN where the field does not reach.
        """
        from ._world.axes import data_array

        if self._volume is not None:
            raise WaygridError("to_xarray is for a flat map: a 3D field's costs are [z, y, x]")
        return data_array(self.costs, self.placement, self._context.axes)

    def __repr__(self) -> str:
        way = "to" if self._inward else "from"
        return f"<Field {size_in_words(self)}, {way} {len(self._sources)} cells>"

    def __getstate__(self) -> dict[str, Any]:
        kept = ("_size", "_context", "_sources", "_inward", "_notes", "_blocked")
        rest = {"_tree": self._tree.explicit(), "_seeds": tuple(self._seeds), "_version": 0}
        request, rest["_axes"] = self._request, self._context.axes
        rest["_request"] = request.stored() if isinstance(request, FieldRequest) else request
        return {name: getattr(self, name) for name in kept} | rest

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_origin" in state:  # from 0.1.0, which did not list the sources that are walls
            self._context = vars(self).pop("_origin")
            unreached = self._tree.slots(self._sources.astype(np.int64)) < 0
            self._blocked = self._sources[unreached & (self._tree.ending is not Status.LIMIT)]
        self._context.axes = vars(self).pop("_axes", None)
        self._seeds = Seeds(*state.get("_seeds", (self._sources, None)))
        self._tables = move_tables_for(
            self._context.moves, self.placement, *self._size, volume=self._volume
        )

    def _slot(self, cell: CellLike) -> int:
        return self._tree.slot(index_of(cell, self))

    @cached_property
    def _tree(self) -> AnyTree:
        assert self._short_range is not None
        return listed_tree(*self._short_range[1:])

    @cached_property
    def _notes(self) -> Notes:
        assert isinstance(self._request, FieldRequest)  # a pickle has its notes
        return notes_for(self._request.marks)

    @cached_property
    def _costs(self) -> NDArray[np.float64]:
        return self._laid_out(self._tree.costs, math.inf)

    @cached_property
    def _mask(self) -> NDArray[np.bool_]:
        is_reached = np.zeros(len(self._tree.costs), np.bool_)
        is_reached[self._tree.reached()] = True
        return self._laid_out(is_reached, False)

    @cached_property
    def _directions(self) -> NDArray[np.int32]:
        tree = self._tree
        slots = tree.reached()
        steps = np.zeros((len(tree.parents), len(shape_of(self))), np.int32)
        here, there = (tree.nodes_at(at) for at in (slots, tree.parents[slots]))
        steps[slots] = cells_in(self, there) - cells_in(self, here)
        return self._laid_out(steps, 0)

    @cached_property
    def _nearest(self) -> NDArray[np.int32]:
        tree = self._tree
        seeds = self._seeds
        order = (
            np.arange(len(seeds.cells))
            if seeds.costs is None
            else seeds.costs.argsort(kind="stable")
        )
        cells, firsts = np.unique(seeds.cells[order], return_index=True)  # the cheapest at each
        firsts = order[firsts] if seeds.owners is None else seeds.owners[order[firsts]]
        slots = tree.slots(cells.astype(np.int64))
        roots = slots >= 0
        roots[roots] = tree.parents[slots[roots]] == slots[roots]
        owners = np.full(len(tree.parents), -1, np.int32)
        owners[slots[roots]] = firsts[roots]
        spread_owners(tree.parents, owners)
        return self._laid_out(owners, -1)

    def _laid_out(self, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        """Turn a value for each slot of the tree into a `[y, x]` array."""
        return shaped(self, laid_out(self._tree, values, math.prod(self._size), elsewhere))


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(array.data.toreadonly())
