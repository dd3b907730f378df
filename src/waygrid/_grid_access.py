"""What the packages above the model need from it, beyond its public methods.

Navigation, the readers, the pictures and the command line come here, and never touch the core or
the private parts of a grid or a result. What needs no grid is in `_world`. A cell is an
index, as from `index_of`, unless its type is `Cell` or `AnyCell`.

No function here returns a terrain or keeps one: while a terrain is held, each edit copies the map.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._core.map import queries
from ._core.map.editor import Editor
from ._core.map.editor import Follower as Follower
from ._core.search.monitor import PathMonitor as PathMonitor
from ._core.search.query import ANY_HEADING
from ._inputs.cell_sets import Goal, Indices, as_goals
from ._inputs.cells import AnyCell, Cell, as_cell, cell_in, cells_in, index_of, pairs_in, shaped
from ._map import lattice as lattice
from ._map.context import Context as Context
from ._map.elevation import Elevation
from ._map.elevation import as_max_grade as as_max_grade
from ._map.elevation import as_slope as as_slope
from ._map.move_tables import move_tables_for as move_tables_for
from ._map.parts import GridParts as GridParts
from ._map.passages import set_passage
from ._map.state import Recipe
from ._map.visibility import sensed_cells
from ._planning.penalties import Penalties as Penalties
from .base_grid import BaseGrid
from .grid import Grid
from .grid3d import Grid3D
from .moves import Moves
from .route import Notes, Route

if TYPE_CHECKING:
    import typing_extensions

    from ._core.map.terrain import Terrain
    from ._planning.batch import Options as Options
    from ._planning.batch import Solver as Solver
    from ._world.axes import Axes
    from .field import Field
    from .polyline import Polyline
    from .search import Search

    # For a class that works on either kind of grid. Type checkers take a bare one to be flat.
    GridT = typing_extensions.TypeVar("GridT", bound="AnyGrid", default=Grid, covariant=True)
else:
    GridT = TypeVar("GridT")

AnyGrid: TypeAlias = BaseGrid[Any]
SomeGrid = TypeVar("SomeGrid", bound=AnyGrid)
SomeRoute = TypeVar("SomeRoute", bound=Route)
Passages = dict[tuple[int, int], float]  # the cost of each link or block, by its two cells
NO_DIRECTION: int = ANY_HEADING  # that of a link, and of a walker that may face any way


def grid_from(parts: GridParts) -> Grid:
    return Grid._of(parts)


def any_grid_from(parts: GridParts) -> Grid | Grid3D:
    """The same for parts that may be a volume's."""
    return Grid._of(parts) if parts.spacing is None else Grid3D._of(parts)


def as_it_is_now(grid: SomeGrid, terrain: Terrain | None = None) -> SomeGrid:
    """A grid to ask several questions of, which another thread's edits do not reach. A caller that
    has taken the grid's terrain already gives it."""
    return grid._as_it_is_now(terrain)


def source_grid(result: Route[Any] | Polyline | Field[Any]) -> Grid | None:
    """The grid that a result came from, or None if that has since been edited or dropped."""
    grid: Grid | None = result._context.grid()
    version = result._result.version if isinstance(result, Route) else result._version
    return grid if grid is not None and grid._editor.terrain.version == version else None


def too_tight(grid: AnyGrid) -> NDArray[np.bool_] | None:
    """A mask of the floor on which a large walker did not fit, if the grid is for one."""
    real_walls = grid._real_walls
    return None if real_walls is None else shaped(grid, real_walls.too_tight)


def unit_size(grid: AnyGrid) -> int:
    """The side of the square unit that `for_size` made the grid for, and 1 for any other grid."""
    real_walls = grid._real_walls
    return 1 if real_walls is None else real_walls.size


def for_square(grid: SomeGrid, n: int, live: bool) -> SomeGrid:
    """`Grid.for_size`, for floors too. A live grid of floors from here cannot be pickled."""
    from ._map.clearance import Square

    return grid._derived(Square(grid.moves, n), Recipe(grid, "for_size", {"n": n}), live)


def unknown_space(grid: AnyGrid) -> NDArray[np.bool_] | None:
    """A `[y, x]` mask of the space that a robot has not mapped, if the grid has any."""
    return grid._state.unknown


def label_axes(grid: Grid, axes: Axes | None) -> None:
    """Give a new grid the dimensions and coordinates of the array that it was read from."""
    grid._context.axes = axes


def elevation_of(thing: AnyGrid | Field[Any]) -> Elevation | None:
    """The heights and the slope rule, if there are any. A field loses them in a pickle."""
    tables = thing._editor.terrain.move_tables if isinstance(thing, BaseGrid) else thing._tables
    elevation: Elevation | None = tables.elevation
    return elevation


def on_same_ground(thing: Grid | Field, costs: NDArray[np.float64]) -> Grid:
    """A new grid with these costs, and only the moves, placement and heights of the thing."""
    parts = GridParts(
        costs, thing._context.moves, placement=thing.placement, elevation=elevation_of(thing)
    )
    return Grid._of(parts)


def moves_of(result: Route[Any] | Polyline | Field[Any]) -> Moves:
    return result._context.moves


def leads_to_sources(field: Field[Any]) -> bool:
    """Whether the field came from `field_to`."""
    return field._inward


def counts_rounds(field: Field[Any]) -> bool:
    """Whether the field was made with `points_per_round`."""
    from ._planning.round_tree import RoundTree

    return isinstance(field._tree, RoundTree)


def is_laid_out(field: Field[Any]) -> bool:
    """Whether the field holds a cost for each cell of its map, and not a list of a few."""
    return field._tree.nodes is None


def costs_reached(field: Field[Any]) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The cells that a field reaches, and their costs. A small field never lays out its map."""
    slots = field._tree.reached()
    return cells_in(field, field._tree.nodes_at(slots)), field._tree.costs[slots]


def running_costs(route: Route[Any]) -> NDArray[np.float64]:
    """The route's running costs as an array, which takes a quarter of the memory of the list."""
    return np.frombuffer(route._result.running_costs)


def cost_as_line(grid: Grid, route: Route) -> float:
    """Price a route's steps as a line is priced: by their length in each cell that they cross."""
    from ._planning.any_angle.body import POINT  # most programs never load this package
    from ._planning.any_angle.frame import Frame

    space = POINT.space_on(grid._editor.terrain, Frame(grid.placement, grid.width, grid.height))
    _, costs = space.measure((route.array + 0.5).tolist())
    return costs[-1]


def thinned(route: Route, cells: list[Cell], kept: list[int], kind: type[SomeRoute]) -> SomeRoute:
    """A route of another class through these cells, with the costs so far at these positions."""
    path, costs = np.array(cells, np.int32).tobytes(), running_costs(route)[kept].tobytes()
    work = route.status, route.algorithm, route.expanded
    stops = tuple(np.searchsorted(kept, stop_places(route)).tolist())
    notes = Notes(stops=stops, order=route._notes.order)
    return kind(*work, path, costs, route.cost, route._context, 0, notes)


def is_search_of(search: Search[Any], grid: AnyGrid) -> bool:
    return search._editor is grid._editor


def batch_options(algorithm: object, given: dict[str, Any]) -> Options | None:
    """Check the keywords of `route_many`, for a solver. None if they leave the routes plain."""
    from ._planning.batch import Options

    return Options.read(algorithm, given)


def batch_solver(grid: AnyGrid, workers: int | None, client: Any) -> Solver:
    """A solver for the grid as it is now, which can answer one batch after another."""
    return grid._solver(workers, client)


def position_and_version(grid: AnyGrid, position: object) -> tuple[AnyCell, int]:
    """The position as a checked cell, and a number that differs after any edit of the grid."""
    terrain = grid._editor.terrain
    return as_cell(position, terrain, "position"), terrain.version


def index_at(grid: AnyGrid, cell: AnyCell) -> int:
    """The index of a cell that is known to be on the map. On a flat one it spares the checks."""
    index: int = cell[1] * grid.width + cell[0] if len(cell) == 2 else index_of(cell, grid)
    return index


def editor_of(grid: AnyGrid) -> Editor:
    """What a `Follower` or a `PathMonitor` reads the grid's edits from."""
    return grid._editor


def set_costs(grid: Grid, cells: Indices, costs: NDArray[np.float64]) -> None:
    """Write those of some costs that differ. They are known to be valid."""
    differs = grid.costs.ravel()[cells] != costs
    grid._state.write_cells(cells[differs], costs[differs])


def steps_from(
    grid: AnyGrid, cell: int, legal: bool = True, penalties: Penalties | None = None
) -> list[tuple[int, int, float]]:
    """The end, direction and cost of each legal step or, if asked, of each step at all."""
    terrain = grid._editor.terrain
    steps = queries.steps_from(terrain, cell, legal)
    if penalties is None:
        return steps
    costs = penalties.step_costs(terrain, cell)
    return [(end, direction, costs[end, direction]) for end, direction, _ in steps]


def read_penalties(grid: AnyGrid, penalty: Any) -> Penalties:
    """Read the option `penalty`, for any grid of this size."""
    return Penalties.read(grid._editor.terrain, penalty)


def is_uniform(grid: AnyGrid) -> bool:
    """Whether all the open cells cost the same."""
    return grid._editor.terrain.uniform


def passages(grid: AnyGrid, cells: Indices | None, *, links: bool) -> Passages:
    """The links or the blocks that begin at these cells, or at any."""
    return queries.passages(grid._editor.terrain, links, cells)


def replace_passages(grid: AnyGrid, cells: Indices, wanted: Passages, *, links: bool) -> None:
    """Make `wanted` the only links, or blocks, that begin at these cells."""
    present = passages(grid, cells, links=links)
    for pair, cost in (dict.fromkeys(present) | wanted).items():
        if present.get(pair) != cost:
            ends = cell_in(grid, pair[0]), cell_in(grid, pair[1])
            grid._state.edit_passage(set_passage, *ends, links, cost, False)


def cells_in_view(grid: AnyGrid, cell: Cell, radius: float) -> Indices:
    """The cells within the radius that no wall hides, and those that a step touches."""
    terrain = grid._editor.terrain
    return sensed_cells(terrain, index_of(cell, terrain), radius)


def monitor_for(grid: AnyGrid, route: Route[Any], goal: Goal) -> PathMonitor:
    """Begin to watch the grid's edits for those that matter to a route."""
    terrain = grid._editor.terrain
    return PathMonitor(grid._editor, pairs_in(terrain, route.array), as_goals(goal, terrain))


def stop_places(route: Route[Any]) -> tuple[int, ...]:
    """After how many steps the route makes each of its stops."""
    return route._notes.stops


def round_places(route: Route[Any]) -> tuple[int, ...]:
    """After how many steps each of the route's rounds ends."""
    return route._notes.rounds


def is_open(grid: AnyGrid, cell: AnyCell) -> bool:
    """Whether a cell is no wall and, under gravity, a walker can stand there."""
    return grid._editor.terrain.is_open(index_of(cell, grid))


def is_floor(grid: AnyGrid, cell: AnyCell) -> bool:
    """Whether a cell is open, or is a wall only because a large walker does not fit there."""
    real_walls = grid._real_walls
    is_tight = real_walls is not None and real_walls.too_tight[index_of(cell, grid)]
    return bool(is_tight) or is_open(grid, cell)


def way_over_floor(grid: AnyGrid, start: AnyCell, end: AnyCell, most_steps: int) -> list[AnyCell]:
    """A short walk over real floor, with both its ends; empty if there is none."""
    if grid._real_walls is None:
        return []
    first, last = index_of(start, grid), index_of(end, grid)
    came_from: dict[int, int] = {}
    for cell, before in grid._real_walls.walk(
        grid._editor.terrain, [first], most_steps, stop_at=lambda _: False
    ):
        came_from[cell] = before
        if cell == last:
            way = [last]
            while way[-1] != first:
                way.append(came_from[way[-1]])
            return [cell_in(grid, index) for index in reversed(way)]
    return []


def separate_copy(grid: Grid) -> Grid:
    """A copy into which `copy_cells` may write."""
    twin = grid.copy()
    if grid._real_walls is not None:
        twin._editor.real_walls = grid._real_walls.copy()
    return twin


def copy_cells(source: Grid, target: Grid, cells: Indices) -> None:
    """Give `target` what `source` has at these cells: their costs, whether they are walls only for
    the walker's size, and the links and blocks that begin there."""
    set_costs(target, cells, source.costs.ravel()[cells])
    theirs, ours = source._real_walls, target._real_walls
    if theirs is not None:
        too_tight = np.zeros_like(theirs.too_tight) if ours is None else ours.too_tight
        too_tight[cells] = theirs.too_tight[cells]
        target._editor.real_walls = theirs._replace(too_tight=too_tight)
    elif ours is not None:
        ours.too_tight[cells] = False
    if source._editor.terrain.has_passages or target._editor.terrain.has_passages:
        for links in (True, False):
            replace_passages(target, cells, passages(source, cells, links=links), links=links)


def save_with_question(
    grid: AnyGrid,
    path: os.PathLike[str],
    start: AnyCell,
    goal: AnyCell | None,
    question: dict[str, Any],
) -> None:
    """Save the grid with other ends, and with the goals and options of a route."""
    from ._map import archive  # a walker that is not recorded need not load gzip

    archive.write(path, grid._parts()._replace(start=start, goal=goal), question)
