"""`BaseGrid`: what `Grid` and `Grid3D` share, as a thin front on the modules that do each job.

Those that a plain route does not need are loaded on first use, to keep `import waygrid` quick.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.map import queries
from ._core.map.editor import Editor
from ._inputs.cell_sets import Cells, Goal
from ._inputs.cells import CellLike, CellT, as_cell, as_cells, cell_in, index_of, pairs_in
from ._inputs.costs import Costs
from ._inputs.options import Algorithm
from ._inputs.scalars import switch
from ._map import editing, passages
from ._map.context import Context
from ._map.parts import GridParts
from ._map.state import MapState, Recipe
from ._planning.connectivity import is_reachable, region_of
from ._planning.query import read_query
from ._planning.routes import route_between
from ._support.notebook import Pictured
from .moves import Moves
from .route import Route

if TYPE_CHECKING:
    from ._core.map.terrain import Terrain
    from ._inputs.options import CommonOptions, FieldOptions, RouteOptions, WallOptions
    from ._inputs.volume import Volume
    from ._map.derivation import Rule
    from ._map.real_walls import RealWalls
    from ._planning.batch import Solver
    from .field import Field, Sources
    from .placement import Placement
    from .search import Search

Index = int | np.integer[Any]
Mask = NDArray[np.bool_]


class BaseGrid(Pictured, Generic[CellT]):
    """A map of cells, each with the cost of entering it, in two dimensions or in three.

    The methods speak of cells `(x, y)` and of `[y, x]` arrays. On a `Grid3D`, these are `(x, y, z)`
    and `[z, y, x]`.
    """

    __slots__ = ("__weakref__", "_context", "_editor", "_goal", "_start", "_state")

    _editor: Editor
    _context: Context
    _state: MapState
    _start: CellT | None
    _goal: CellT | None

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._editor.terrain.width

    @property
    def height(self) -> int:
        """The number of rows."""
        return (self._volume or self._editor.terrain).height

    @property
    def moves(self) -> Moves:
        """The movement rule."""
        return self._context.moves

    @property
    def placement(self) -> Placement | None:
        """Where the map lies in the world, if that is known."""
        return self._context.placement

    @property
    def costs(self) -> Costs:
        """A snapshot of the costs, as a read-only `[y, x]` array of float64.

        Taking it copies nothing, but an edit that is made while it is held copies the map once.
        """
        return editing.shaped_costs(self._editor.terrain)

    @property
    def start(self) -> CellT | None:
        """The start that the map marks, if any. It can be set."""
        return self._start

    @start.setter
    def start(self, cell: CellLike | None) -> None:
        self._start = None if cell is None else as_cell(cell, self, "start")

    @property
    def goal(self) -> CellT | None:
        """The goal that the map marks, if any. It can be set."""
        return self._goal

    @goal.setter
    def goal(self, cell: CellLike | None) -> None:
        self._goal = None if cell is None else as_cell(cell, self, "goal")

    def __setitem__(
        self, key: CellLike | tuple[Index | slice, ...] | Mask, cost: ArrayLike
    ) -> None:
        self._state.write(key, cost)

    __iter__ = None  # or Python would iterate through __getitem__

    @property
    def live(self) -> bool:
        """Whether the grid follows the edits of another map, and so takes none of its own."""
        return self._state.recipe is not None

    @property
    def links(self) -> dict[tuple[CellT, CellT], float]:
        """The links, as a new `{(from, to): cost}` with an entry for each direction."""
        return passages.listed(self._editor.terrain, links=True)

    @property
    def blocks(self) -> set[tuple[CellT, CellT]]:
        """The blocks, as a new set of `(from, to)` with an entry for each direction."""
        return set(passages.listed(self._editor.terrain, links=False))

    def link(self, a: CellLike, b: CellLike, cost: float, both_ways: bool = True) -> None:
        """Add a step between any two cells, such as a portal or a ladder.

        Args:
            a: The cell at which the link begins.
            b: The cell at which it ends. If that is a neighbour, the link replaces the step.
            cost: The whole cost of the step, whatever the two cells cost.
            both_ways: Whether to add the link from `b` to `a` too.
        """
        self._state.edit_passage(passages.link, a, b, cost, both_ways)

    def link_many(
        self,
        pairs: Iterable[tuple[CellLike, CellLike]] | NDArray[np.integer[Any]],
        costs: float | Iterable[float],
        both_ways: bool = True,
    ) -> None:
        """Add many links as one edit. If any of them is refused, none is added.

        Args:
            pairs: The two cells of each link, in any form that `route_many` takes.
            costs: One cost for them all, or one for each.
            both_ways: Whether to add each link's opposite too.
        """
        self._state.link_many(pairs, costs, both_ways)

    def unlink(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Remove a link, if there is one.

        Args:
            a: The cell at which the link begins.
            b: The cell at which it ends.
            both_ways: Whether to remove the link from `b` to `a` too.
        """
        self._state.edit_passage(passages.unlink, a, b, both_ways)

    def block(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Bar the step between two cells: a thin wall or, in one direction only, a ledge.

        Args:
            a: The cell at which the step begins.
            b: A cell that touches `a`, or that a step or a link joins to it.
            both_ways: Whether to bar the step from `b` to `a` too.
        """
        self._state.edit_passage(passages.block, a, b, both_ways)

    def unblock(self, a: CellLike, b: CellLike, both_ways: bool = True) -> None:
        """Remove a block, if there is one.

        Args:
            a: The cell at which the barred step begins.
            b: The cell at which it ends.
            both_ways: Whether to remove the block from `b` to `a` too.
        """
        self._state.edit_passage(passages.unblock, a, b, both_ways)

    def neighbors(self, cell: CellLike) -> list[CellT]:
        """List the cells that are one legal step away.

        Args:
            cell: Where the steps begin. A wall has none.

        Returns:
            The cells in the order in which a search tries them: up, down, left, right, the
            diagonals, and then the links.
        """
        terrain = self._editor.terrain
        steps = queries.steps_from(terrain, index_of(cell, terrain))
        return list(dict.fromkeys(cell_in(terrain, step[0]) for step in steps))

    def cost_of(self, cells: Iterable[CellLike]) -> float:
        """Add up what it costs to walk a path.

        Args:
            cells: The path, with both its ends.

        Returns:
            The cost, or infinity if the path is empty or takes a step that is not legal.
        """
        terrain = self._editor.terrain
        return queries.cost_of(terrain, pairs_in(terrain, as_cells(cells, terrain)))

    def route(
        self,
        start: CellLike,
        goal: Goal | None,
        *,
        algorithm: Algorithm = "auto",
        **options: Unpack[RouteOptions],
    ) -> Route[CellT]:
        """Find a route: by default, the cheapest. "No route" is a result, not an error.

        A range, for `within` and `snap`, counts steps to the cells that touch, walls or no: 4, 6
        or 8 of them, as the moves go. "Nearest" is by the straight line, in cells. A combination
        of options that could not be exact is refused, with the reason.

        Args:
            start: The cell `(x, y)` at which the route begins. Here and in the options, a
                geometry in world coordinates, such as shapely's, may stand for cells.
            goal: A cell; a list, set or n x 2 array of cells; a boolean `[y, x]` mask; or a
                function `(x, y) -> bool`. Of several goals, the cheapest to reach wins. A
                function is called once for each cell expanded, and its exceptions reach you.
                With `order="best"`, None ends the route at whichever stop is best.
            algorithm: "auto", "astar", "jps", "jpsw", "sweep", "wavefront", "hierarchy" and
                "dijkstra" find the cheapest route. "bfs" finds the fewest steps, and "dfs" and
                "greedy" some route.

        Keyword Args:
            max_cost (float): Follow no way that must cost more than this. A search that hits
                the limit and finds no route says `LIMIT`.
            max_expanded (int): Expand at most this many cells, and then say `LIMIT`.
            closest (bool): If the goal or a stop is blocked, cut off or beyond `max_cost`, go to
                the nearest cell that is not, end there, and say `PARTIAL`. Ties go to the
                cheaper route.
            within (int | tuple[int, int]): End at any cell within this range of the goal, which
                may be a wall; or in the ring `(least, most)` round it, as for a ranged attack.
            snap (int): Move a blocked start, stop or goal to the nearest open cell within this
                range. Ties go to the cheaper route. On a grid from `inflated` or `for_size`, a
                cell is never moved through a real wall.
            avoid (Cells): Cells, or a mask, that are walls for this call alone. The start is
                never avoided.
            stop_at (Cells): Cells that can be entered but not left, such as the zones of control
                round enemies. The start can always be left.
            penalty (dict | ArrayLike): Extra costs for this call alone, as `{cell: extra}` or as
                a `[y, x]` array. Each is added to its cell's cost, and is part of the route's.
                A link pays them as a step of length 1 does.
            via (list[Cell]): Stops on the way, in order. The limits cover the whole route. A
                line or a polygon is touched wherever that is cheapest.
            order (str): "best" visits up to 1,000 stops in the cheapest order, which
                `route.order` lists. That is exact up to 15 stops, and close to it above.
            points_per_round (float): Find the fewest rounds, and then the most points left, where
                each round has so many points to spend on steps. A step that costs more than is
                left waits for the next round, but a fresh round always allows one. A cell of
                `stop_at` ends the round, and `max_cost` counts rounds. See `route.rounds`.
            points_left (float): What is left in the first round. By default it is fresh.
            overdraw (bool): Allow a step whenever any points are left, whatever it costs.
            turn_cost (float): The cost of each change of direction.
            heading (tuple[int, int]): With `turn_cost`, the step `(dx, dy)` that the walker
                faces at first. By default it may set out in any direction.
            prefer (str): Which of the cheapest routes "auto" gives. "line", the default, keeps to
                the straight line, and between walls to the taut one. "few_turns" has long
                straight runs. With `turn_cost` or a named algorithm, the search's own route stands.

        Returns:
            The route. It is true only if it reaches a goal, and its `status` says why not.

        Example:
            >>> import waygrid as wg
            >>> grid = wg.Grid.from_text(".~.\\n...")
            >>> grid.route((0, 0), (2, 0)).cells
            [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
            >>> grid.route((0, 0), (2, 0), avoid=[(1, 1)]).cost
            6.0
        """
        return route_between(self._editor, start, goal, algorithm, options, self._context)

    def search(
        self,
        start: CellLike,
        goal: Goal,
        *,
        algorithm: Algorithm = "auto",
        **options: Unpack[RouteOptions],
    ) -> Search[CellT]:
        """Begin a search that can be paused, or watched a cell at a time.

        Args:
            start: As for `route`.
            goal: As for `route`.
            algorithm: As for `route`.
            **options: Those of `route`, less `closest`, `snap`, `via`, `order` and rounds.

        Returns:
            The search, paused before its first cell.
        """
        from .search import Search

        terrain = self._editor.terrain
        query = read_query(terrain, start, goal, algorithm, options, "search")
        return Search(self._editor, terrain, query, self._context)

    def route_many(
        self,
        pairs: Iterable[tuple[CellLike, CellLike]] | NDArray[np.integer[Any]],
        workers: int | None = None,
        *,
        client: Any = None,
        algorithm: Algorithm = "auto",
        **options: Unpack[RouteOptions],
    ) -> list[Route[CellT]]:
        """Find the cheapest route for each of many pairs, on several cores.

        Args:
            pairs: Each `(start, goal)`; or an array of shape n x 2 x 2 or n x 4.
            workers: The number of threads. By default there is one for each core.
            client: A `dask.distributed.Client`, to do the work on its cluster.
            algorithm: As for `route`.
            **options: Any of those of `route`, for every pair.

        Returns:
            A route for each pair, in order. With options, it is the very route that `route` gives.
            Without, pairs that have an end in common share their work, so each has the same status
            and cost, but of equally cheap routes it may be another.
        """
        from ._planning.batch import Options

        checked, solver = Options.read(algorithm, options), self._solver(workers, client)
        return solver.routes(solver.read_pairs(pairs), checked)

    def cost_matrix(
        self,
        starts: Cells,
        goals: Cells,
        workers: int | None = None,
        *,
        client: Any = None,
        **options: Unpack[CommonOptions],
    ) -> NDArray[np.float64]:
        """Find the cheapest cost from each of some cells to each of some others.

        Args:
            starts: One cell, several, a mask, or geometries. A line or a polygon is one row, whose
                routes begin at whichever of its cells is cheapest.
            goals: The same.
            workers: As for `route_many`.
            client: As for `route_many`.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route`.

        Returns:
            The cost of `route` from each start (a row) to each goal (a column), or infinity.
        """
        return self._solver(workers, client).cost_matrix(starts, goals, options)

    def field_from(self, starts: Sources, **options: Unpack[FieldOptions]) -> Field[CellT]:
        """Find the cheapest way from some cells to every other cell.

        Args:
            starts: One cell, several, or a boolean mask. To give each a starting cost, which may
                be negative, pass `{cell: cost}` or a `[y, x]` array of floats. In such an array,
                infinity and NaN mark the cells that are not starts.

        Keyword Args:
            max_cost (float): Leave out the cells that cost more than this, as for a movement
                range. The work then depends on the range, and not on the size of the map.
            within (int | tuple[int, int]): Start from every open cell within this range of a
                start, or in the ring `(least, most)` round it. The start may be a wall.
            snap (int): Move a blocked start to the nearest open cells within this range.
            avoid (Cells): As for `route`. Only a start from an array of starting costs is avoided.
            stop_at (Cells): As for `route`. Such an array must have infinity at these cells.
            penalty (dict | ArrayLike): As for `route`.
            points_per_round (float): Count rounds, as `route` does, from 0 at a start. So does
                `max_cost`. There can be no starting costs.
            points_left (float): As for `route`.
            overdraw (bool): As for `route`.
            workers (int): The number of threads. By default a map of over 2 million cells, or of
                half a million with heights, gets one for each core. The field is the same whatever
                their number.

        Returns:
            The field.

        Example:
            >>> import waygrid as wg
            >>> wg.Grid.from_text("..~.").field_from((0, 0), max_cost=6).cells()
            [(0, 0), (1, 0), (2, 0)]
            >>> wg.Grid.from_text("....").field_from((0, 0), stop_at=[(1, 0)]).cells()
            [(0, 0), (1, 0)]
        """
        return self._field(starts, False, options)

    def field_to(self, goals: Sources, **options: Unpack[FieldOptions]) -> Field[CellT]:
        """Find the cheapest way from every cell to the nearest of some goals.

        This differs from `field_from`, because a step pays for the cell that it enters.

        Args:
            goals: In any of the forms that `field_from` takes for its starts.
            **options: Those of `field_from`.

        Returns:
            The field. Its `next` leads any number of walkers to the goals.

        Example:
            Scaling a field's costs by a negative number, and searching again, gives a field that
            leads away from the goal:

            >>> import waygrid as wg
            >>> grid = wg.Grid.from_text(".....")
            >>> grid.field_to(-1.2 * grid.field_to((1, 0)).costs).next((2, 0))
            (3, 0)
        """
        return self._field(goals, True, options)

    def regions(self, **options: Unpack[WallOptions]) -> NDArray[np.int32]:
        """Label the connected components.

        A one-way step connects its two cells, so on a map with such steps, equal labels do not
        promise a route.

        Args:
            **options: `avoid` and `penalty`, as for `route`. Only an infinite penalty matters.

        Returns:
            A new `[y, x]` array: 0 for a wall, and a label for each component. They count from 1,
            in the reading order of the components' first cells.
        """
        from ._planning.regions import find_regions

        return find_regions(self._editor.terrain, options)

    def region_of(self, cell: CellLike) -> int:
        """Give the label of a cell's connected component, as `regions()[y, x]` would.

        The first call labels the whole map. From then on the grid keeps its components up to date,
        so a call after an edit is quick. An edit to a wall, a link or a block may renumber any
        component, so compare only labels that were read since the last one.

        Args:
            cell: The cell `(x, y)`.

        Returns:
            0 for a wall. Otherwise a number from 1 up, which two cells share just when they are
            connected. A one-way step connects its two cells, though a route may go only one way.

        Example:
            >>> import waygrid as wg
            >>> grid = wg.Grid.from_text("..#..")
            >>> grid.region_of((0, 0)), grid.region_of((2, 0)), grid.region_of((4, 0))
            (1, 0, 2)
            >>> grid[2, 0] = 1
            >>> grid.region_of((4, 0))
            1
        """
        return region_of(self._editor, cell)

    def reachable(self, a: CellLike, b: Goal, **options: Unpack[CommonOptions]) -> bool:
        """Say whether there is a route.

        The answer comes from the connected components, which the grid keeps up to date under edits.
        It may take a search if there are options, a goal function or one-way steps.

        Args:
            a: The start.
            b: The goal, in any form that `route` takes.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route`.

        Example:
            >>> import waygrid as wg
            >>> grid = wg.Grid.from_text("..#..")
            >>> grid.reachable((0, 0), (4, 0))
            False
            >>> grid.link((1, 0), (3, 0), 5)
            >>> grid.reachable((0, 0), (4, 0))
            True
        """
        return is_reachable(self._editor, a, b, options)

    def inflated(
        self,
        radius: float,
        *,
        margin: float = 0,
        margin_cost: float = 5,
        units: Literal["cells", "world"] | None = None,
        edge: Literal["wall", "open"] = "wall",
        falloff: Literal["linear", "exponential"] = "linear",
        decay: float | None = None,
        live: bool = False,
    ) -> Self:
        """Make the grid for a round walker. A cell is a wall if the disc would overlap one there.

        On a `Grid3D`, a flyer is a ball, and with the default `corners="never"` it is clear all
        along each step too. Under a flat rule it is a disc on each floor. A `Walk` is refused.

        Args:
            radius: The radius of the disc.
            margin: For this much more, an extra cost keeps routes off the walls.
            margin_cost: The extra cost next to the walls. It fades across the margin.
            units: What `radius` and `margin` are in. "world" is metres on a ROS map or a
                raster, and pixels on a Tiled or LDtk map. A map in metres needs it. On any other,
                the default is "cells". On a `Grid3D`, the default is "world": the units of
                `spacing`.
            edge: With "wall", the map's edge counts as one, so the disc stays on the map. With
                "open", it may overhang. An edge that wraps is no edge.
            falloff: How the extra cost fades. "linear" falls to 0 at the end of the margin.
                "exponential" is nav2's curve, `margin_cost * exp(-decay * gap)`, where the gap is
                from the disc to the nearest wall. It too is 0 beyond the margin.
            decay: The rate of that curve, in `units`: nav2's `cost_scaling_factor`. By default it
                is 3 / `margin`, which leaves 5% of the cost at the end of the margin.
            live: Whether the new grid follows this one's edits and links. It then takes no edits
                of its own.

        Returns:
            A new grid. It remembers the real walls, so `snap` never moves a cell through one.
        """
        from ._map.clearance import Disc

        shape: dict[str, Any] = {"radius": radius, "margin": margin, "margin_cost": margin_cost}
        shape |= {"units": units, "edge": edge, "falloff": falloff, "decay": decay}
        spacing = self._volume and self._volume.spacing
        rule = Disc(self.moves, self.placement, self.height, spacing, **shape)
        return self._derived(rule, Recipe(self, "inflated", shape), live)

    def copy(self) -> Self:
        """Make a grid that is the same in all ways, is edited separately, and is never live."""
        twin, state = object.__new__(type(self)), self._state
        with state.lock:
            twin._editor = Editor(self._editor.terrain.copy())
            twin._state = MapState(twin._editor, self._real_walls, state.unknown, state.occupancy)
        twin._context = self._context.for_grid(twin)
        twin._start, twin._goal = self._start, self._goal
        return twin

    __copy__ = copy

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that the grid holds to a file that `wg.load` opens, whole or not at all.

        A live grid is saved as it is now, and opens as an ordinary one.

        Args:
            path: The file's name, which must end in `.waygrid`.
        """
        from ._map import archive

        archive.write(path, self._parts())

    def __getstate__(self) -> dict[str, Any]:
        if (recipe := self._state.recipe) is None:
            return self._parts().stored()
        return {"live": tuple(recipe), "start": self._start, "goal": self._goal}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "live" not in state:
            self._assemble(GridParts.from_stored(state))
            return
        source, method, arguments = state["live"]
        if method == "inflated":  # a recipe with no edge is from when the edge was always open
            arguments = {"edge": "open"} | arguments
        made = getattr(source, method)(**arguments)
        self._editor, self._state = made._editor, made._state
        self._context = made._context.for_grid(self)
        self.start, self.goal = state["start"], state["goal"]

    @classmethod
    def _of(cls, parts: GridParts) -> Self:
        grid = object.__new__(cls)
        grid._assemble(parts)
        return grid

    def _assemble(self, parts: GridParts) -> None:
        self._editor = parts.build()
        self._state = MapState(self._editor, parts.real_walls, parts.unknown, parts.occupancy)
        volume = self._editor.terrain._volume
        self._context = Context(parts.moves, parts.placement, self, parts.axes, volume)
        self.start, self.goal = parts.start, parts.goal

    @property
    def _volume(self) -> Volume | None:
        return self._context.volume

    @property
    def _real_walls(self) -> RealWalls | None:
        real_walls: RealWalls | None = self._editor.real_walls
        return real_walls

    def _parts(self) -> GridParts:
        state = self._state
        with state.lock:
            return GridParts.of(self._editor.terrain, self.placement)._replace(
                start=self._start,
                goal=self._goal,
                real_walls=self._real_walls,
                unknown=None if state.unknown is None else state.unknown.copy(),
                occupancy=state.occupancy,
                axes=self._context.axes,
            )

    def _as_it_is_now(self, terrain: Terrain | None = None) -> Self:
        """A grid that later edits leave alone, for a call that searches more than once. It shares
        the terrain, so it takes no time, and its results name this grid as theirs. A caller
        that has taken the terrain already gives it."""
        twin = object.__new__(type(self))
        terrain, real_walls = terrain or self._editor.terrain, self._editor.real_walls
        twin._editor, twin._context = Editor(terrain), self._context
        twin._state = MapState(twin._editor, real_walls, None)
        twin._start, twin._goal = self._start, self._goal
        return twin

    def _derived(self, rule: Rule, recipe: Recipe, live: object) -> Self:
        from ._map.derivation import derived

        if not switch(live, "live"):
            return self._of(derived(self._parts(), rule))
        recipe.arguments["live"] = True
        with self._state.lock:
            grid = self._of(derived(self._parts(), rule))
            self._state.add_follower(grid._state, rule, recipe)
        return grid

    def _field(self, sources: Sources, inward: bool, options: FieldOptions) -> Field[CellT]:
        return _field_class()(self._editor, self._context, sources, inward, options)

    def _solver(self, workers: int | None, client: Any) -> Solver:
        from ._planning.batch import Solver

        return Solver(self._editor.terrain, self._context, self._editor.real_walls, workers, client)


@cache
def _field_class() -> type[Field[Any]]:
    """Import it on first use. An import statement would be 3% of a small field's time."""
    from .field import Field

    return Field
