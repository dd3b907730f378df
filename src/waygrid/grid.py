"""`Grid`, the flat map: a thin front on the modules that do each job.

Those that a plain route does not need are loaded on first use, to keep `import waygrid` quick.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._inputs import costs as _costs
from ._inputs.cell_sets import Cells
from ._inputs.cells import Cell, CellLike, Geometry, as_cell, as_cells, index_of
from ._inputs.costs import WALL, Costs
from ._inputs.options import checked_options
from ._map import editing
from ._map.parts import GridParts
from ._map.state import Recipe
from ._planning.algorithms import is_prepared
from ._planning.query import read_query
from .base_grid import BaseGrid, Index, Mask
from .errors import WaygridError
from .moves import Moves, as_moves
from .route import NO_NOTES, Route

if TYPE_CHECKING:
    from ._inputs.options import CommonOptions
    from ._map.elevation import Elevation, Slope
    from .placement import Placement
    from .polyline import Polyline
    from .trajectory import Trajectory

Slices = tuple[slice, slice | Index] | tuple[Index, slice]
CellSize = float | tuple[float, float]


class Grid(BaseGrid[Cell]):
    """A map of cells `(x, y)`, each with the cost of entering it.

    Make one with a `from_...` method, which says what its input means, or with `wg.load`. A grid
    copies its input, and has at most 2^30 cells. It can be pickled, and any number of threads may
    search and edit it.

    `grid[x, y]` is a cell's cost, and `grid[x, y] = cost` edits it. Slices follow Python's rules:
    they give a new `[y, x]` array, and take one cost or such an array. `grid[mask]`, with a boolean
    `[y, x]` mask, gives the marked cells' costs in reading order, and takes one cost or that many.
    `grid[geometry]` does the same for every cell that a shape touches. An edit that is refused
    changes nothing. `str(grid)` draws the map as text, with `?` for a cost that has no character.

    Example:
        >>> import waygrid as wg
        >>> grid = wg.Grid.from_text("...\\n...")
        >>> grid[1, 0] = wg.WALL
        >>> grid.route((0, 0), (2, 0)).cost
        4.0
    """

    __slots__ = ()

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(
            "say what the input means: use Grid.from_costs, from_walkable, from_walls, "
            "from_tiles, from_text, from_buffer or from_elevation"
        )

    @classmethod
    def from_costs(
        cls,
        array: ArrayLike,
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from the cost of entering each cell.

        Args:
            array: The costs, `[y, x]`. 0 is free. Infinity, NaN, and masked or nodata cells
                are walls. A boolean array is refused: use `from_walkable` or `from_walls`.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, such as a tile's in pixels, or its
                `(width, height)`. This is a placement with the map's top left corner at the
                origin, so costs stay in cells. One number makes hexagons regular, and is their
                size from side to side.
            placement: Where the map lies in the world. By default, a georeferenced xarray
                `DataArray` gives its own, and any other array has none.

        Example:
            >>> Grid.from_costs([[1, 5, 1]]).route((0, 0), (2, 0)).cost
            6.0
        """
        return cls._from_array(array, _costs.from_costs, moves, cell_size, placement)

    @classmethod
    def from_walkable(
        cls,
        mask: ArrayLike,
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from a mask of its open cells.

        Args:
            mask: A `[y, x]` array in which non-zero is ground of cost 1, and zero is a wall.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, as for `from_costs`.
            placement: Where the map lies in the world, as for `from_costs`.
        """
        return cls._from_array(mask, _costs.from_walkable, moves, cell_size, placement)

    @classmethod
    def from_walls(
        cls,
        mask: ArrayLike,
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from a mask of its walls.

        Args:
            mask: A `[y, x]` array in which non-zero is a wall, and zero is ground of cost 1.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, as for `from_costs`.
            placement: Where the map lies in the world, as for `from_costs`.
        """
        return cls._from_array(mask, _costs.from_walls, moves, cell_size, placement)

    @classmethod
    def from_tiles(
        cls,
        ids: Any,
        costs: Mapping[Any, float],
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from tile ids and a table of their costs.

        Args:
            ids: The tile id of each cell, `[y, x]`: numbers, strings or enums. For grids that
                follow edits of the tiles, use a `TileMap`.
            costs: The cost of each id that the map uses, or `wg.WALL`. A missing id is an error.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, as for `from_costs`.
            placement: Where the map lies in the world, as for `from_costs`.
        """
        from ._inputs.tile_ids import from_tiles

        return cls._from_array(
            ids, lambda data: from_tiles(data, costs), moves, cell_size, placement
        )

    @classmethod
    def from_text(
        cls,
        text: str,
        legend: Mapping[str, float] | None = None,
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from a drawing, with a character for each cell.

        Args:
            text: The rows of the map. `.` costs 1, `~` 5, `*` 0 and a digit its own value, and
                `#` is a wall. `S` and `G` cost 1, and set the grid's `start` and `goal`.
            legend: Costs for more characters, or other costs for these. An `S` or `G` that it
                prices may repeat, and then marks nothing. If it prices the space, spaces are cells.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, as for `from_costs`.
            placement: Where the map lies in the world.

        Example:
            >>> Grid.from_text("S~G").route((0, 0), (2, 0)).cost
            6.0
        """
        from ._inputs.text import parse

        drawn = parse(text, legend)
        grid = cls._from_array(drawn.costs, np.asarray, moves, cell_size, placement)
        grid.start, grid.goal = drawn.start, drawn.goal
        return grid

    @classmethod
    def from_buffer(
        cls,
        data: Any,
        width: int,
        height: int,
        costs: Mapping[Any, float] | None = None,
        dtype: DTypeLike = "u1",
        *,
        moves: int | Moves = 4,
        cell_size: CellSize | None = None,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from raw bytes, one row after another.

        Args:
            data: Bytes, or any object with the buffer protocol, of exactly the map's size.
            width: The number of cells in a row.
            height: The number of rows.
            costs: The cost of each tile id. Without it, the values are the costs themselves.
            dtype: The NumPy type of one value.
            moves: The movement rule: a number of moves, or a `Moves`.
            cell_size: A cell's size in the world, as for `from_costs`.
            placement: Where the map lies in the world.
        """
        cells = _costs.from_buffer(data, width, height, dtype)
        if costs is None:
            return cls.from_costs(cells, moves=moves, cell_size=cell_size, placement=placement)
        return cls.from_tiles(cells, costs, moves=moves, cell_size=cell_size, placement=placement)

    @classmethod
    def from_occupancy(
        cls,
        data: Any,
        resolution: float | None = None,
        origin: Any = None,
        *,
        width: int | None = None,
        kind: Literal["occupancy", "costmap"] | None = None,
        wall_from: int | None = None,
        unknown: float = WALL,
        moves: int | Moves = 8,
    ) -> Self:
        """Make a grid from a ROS occupancy grid or a nav2 costmap.

        Free space costs 1, and the cost rises evenly to about 11 next to an obstacle's value.
        Cells are numbered as in ROS: row 0 is at the origin, and the world's y runs up.

        Args:
            data: The values, as a `[y, x]` array, or flat with `width`. Or a whole
                `OccupancyGrid` or `Costmap` message, as an object or a dict, which has the next
                three arguments in it.
            resolution: The side of a cell in metres.
            origin: The outer corner of cell (0, 0): `(x, y)`, `(x, y, yaw)` or a `Pose`.
            width: The number of cells in a row, if `data` is flat.
            kind: "occupancy" for 0 to 100 with -1 unknown, or "costmap" for 0 to 254 with 255
                unknown. By default, the type of the values and their range decide. Unsigned bytes
                that could be either need it.
            wall_from: The least value that is a wall. The default, 99 or 253, is what nav2 gives
                a cell at which the robot is sure to collide.
            unknown: The cost of unknown space.
            moves: The movement rule: a number of moves, or a `Moves`.

        Returns:
            A new grid, with a placement in metres. `update` takes later messages into it.

        Example:
            >>> grid = Grid.from_occupancy([[0, 50, 100, -1]], 0.5, (-1, 0))
            >>> grid.costs.tolist(), grid.to_cell((0.2, 0.1))
            ([[1.0, 6.0, inf, inf]], (2, 0))
        """
        from ._map.from_occupancy import parts_of

        reading = {"width": width, "kind": kind, "wall_from": wall_from, "unknown": unknown}
        return cls._of(parts_of(data, resolution, origin, moves=moves, **reading))

    @classmethod
    def from_elevation(
        cls,
        heights: ArrayLike,
        *,
        slope: Slope = "tobler",
        friction: ArrayLike | None = None,
        max_grade: float | None = None,
        cell_size: CellSize | None = None,
        moves: int | Moves = 8,
        placement: Placement | None = None,
    ) -> Self:
        """Make a grid from heights, on which uphill and downhill differ.

        A step costs its length on the plane, times `slope(grade)`, times the mean friction of its
        cells. The grade is the step's rise over its length, and is negative downhill. A long step,
        such as a knight's move, follows the ground in pieces that each have their own grade. The
        grid's `costs` are the friction, and can be edited. Its `heights` cannot.

        Args:
            heights: The height of each cell in metres, `[y, x]`. NaN, infinity, and masked or
                nodata cells are walls, which no edit opens. A `DataArray` in feet is converted, by
                its `units`.
            slope: "tobler" (Tobler's hiking function) and "langmuir" (as in GRASS `r.walk`) give
                a walker's seconds, and "flat" gives metres. A function takes an array of grades
                and returns their factors, in which infinity bars a step. It is called now, a few
                times for each direction, and its results take 8 bytes for each step of the map.
            friction: A number or a `[y, x]` array, by default 1. Infinity and NaN are walls.
            max_grade: Bar each step that is steeper than this, up or down. 0.1 is 1 in 10.
            cell_size: A cell's side in metres, or its `(width, height)`. The default is 1.
            moves: The movement rule: a number of moves, or a `Moves`, whose `charge` is ignored.
            placement: Where the map lies in the world, in place of `cell_size`. By default, a
                georeferenced xarray `DataArray` gives its own.

        Example:
            >>> hill = Grid.from_elevation([[0, 10, 20]], slope="langmuir", cell_size=100)
            >>> round(hill.route((0, 0), (2, 0)).cost), round(hill.route((2, 0), (0, 0)).cost)
            (264, 104)
        """
        from ._map.from_elevation import parts_of

        return cls._of(parts_of(heights, slope, friction, max_grade, cell_size, moves, placement))

    @property
    def heights(self) -> NDArray[np.float64] | None:
        """The heights in metres, if the map has any: a read-only `[y, x]` array, NaN for nodata."""
        elevation: Elevation | None = self._editor.terrain.elevation
        return None if elevation is None else elevation.heights.view()

    @overload
    def __getitem__(self, key: tuple[Index, Index]) -> float: ...
    @overload
    def __getitem__(self, key: Slices | Mask | Geometry) -> Costs: ...
    def __getitem__(self, key: CellLike | Slices | Mask) -> float | Costs:
        return editing.read(self._editor.terrain, key)

    def update(self, other: Grid | Any) -> None:
        """Take on the costs of a newer map, such as a robot's next costmap, as one edit.

        Live grids and navigators see only the cells that differ. Links and blocks stay as they are.

        Args:
            other: A grid of the same size or, if both have a placement, one that lies on any part
                of this one, cell on cell. Or a ROS message, as an object or a dict: an
                `OccupancyGrid`, a `Costmap`, an `OccupancyGridUpdate` or a `CostmapUpdate`. It is
                read with the options that this grid was made with.
        """
        from ._map.updating import update

        update(self, self._state, other._parts() if isinstance(other, Grid) else other)

    def route_any_angle(
        self,
        p: Iterable[float],
        q: Iterable[float],
        radius: float = 0,
        size: float = 0,
        *,
        snap: float = 0,
        margin: float = 0,
        **options: Unpack[CommonOptions],
    ) -> Polyline:
        """Find a route of straight lines at any angle, for a point, a disc or a square.

        The body may touch a wall, a two-way block or the map's edge, but never overlaps one, and
        it passes every gap that it fits. It pays for the cells that its centre crosses. The line
        is close to the cheapest, but is not sure to be the very cheapest.

        Args:
            p: The start (x, y), in world coordinates. On a grid with no placement, a cell's
                centre is its (x, y).
            q: The goal.
            radius: The radius of a disc, in the world's units, or in metres on a raster.
            size: Or the side of a square, which is centred on the line and does not turn.
            snap: How far to move an end at which the body does not fit, in the units of `radius`.
                It goes to the nearest place where the body does, and never through a wall.
            margin: How much more room to keep from the walls where there is room, in the same
                units. It closes no gap, and adds nothing to the price of the ground.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route`.

        Returns:
            The line. It is true only if it reaches the goal, and its `status` says why not.

        Raises:
            WaygridError: If the map has links, wrapped edges, custom steps or cells that are not
                square, none of which a straight line can keep to.

        Example:
            >>> grid = Grid.from_text("...\\n##.\\n...")
            >>> grid.route_any_angle((0, 0), (0, 2), size=0.5).points
            [(0.0, 0.0), (1.75, 0.25), (1.75, 1.75), (0.0, 2.0)]
        """
        from ._planning.any_angle.finding import find_polyline

        has_walker = self._real_walls is not None
        given = checked_options(options, "route_any_angle")
        return find_polyline(
            self._editor, self._context, p, q, radius, size, snap, margin, has_walker, given
        )

    def route_vehicle(
        self,
        start: Iterable[float],
        goal: Iterable[float],
        *,
        turning_radius: float,
        footprint: ArrayLike | Geometry | None = None,
        radius: float = 0,
        reverse: bool = True,
        reverse_cost: float = 2,
        time_limit: float = 10,
        **options: Unpack[CommonOptions],
    ) -> Trajectory:
        """Find a route of arcs and straight lines, for a vehicle that cannot turn on the spot.

        The body may touch a wall, a block or the map's edge, but never overlaps one. It pays for
        the ground under its pose. The route is close to the cheapest, but is not sure to be the
        very cheapest. Points and lengths are in the units of `route_any_angle`.

        Args:
            start: The pose (x, y, yaw). Yaw is in radians, from the x axis towards the y axis.
            goal: A pose; or a point (x, y), at which any yaw will do.
            turning_radius: That of the tightest arc which the pose can follow. For a car, the pose
                is the middle of the rear axle.
            footprint: The body, as `(length, width)` about the pose, or as the corners of a
                polygon with x forwards. By default it is a point.
            radius: How far the body reaches beyond that: alone, the radius of a disc.
            reverse: Whether it may drive backwards.
            reverse_cost: What the cost of doing so is multiplied by.
            time_limit: In seconds. When it runs out, the answer is the best route so far.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route_any_angle`.

        Returns:
            The trajectory. Its status is `UNREACHABLE` only where that is proved, and `LIMIT` if
            the search gave up.

        Raises:
            WaygridError: If the map has links, one-way blocks, wrapped edges, custom steps, a slope
                function or cells that are not rectangles.

        Example:
            >>> yard = Grid.from_costs(np.ones((9, 9)))
            >>> u_turn = yard.route_vehicle((2, 2, 0), (2, 6, np.pi), turning_radius=2)
            >>> round(u_turn.length, 3), u_turn.poses(np.pi).round(2).tolist()[1]
            (6.283, [4.0, 4.0, 1.57, 1.0])
        """
        from ._planning.vehicles.finding import find_trajectory
        from ._planning.vehicles.model import read_model

        model = read_model(turning_radius, footprint, radius, reverse, reverse_cost)
        given = checked_options(options, "route_vehicle")
        return find_trajectory(self._editor, self._context, start, goal, model, time_limit, given)

    def corridor(self, a: Cells | Any, b: Cells | Any, **options: Unpack[CommonOptions]) -> Costs:
        """Find how much dearer than the best route is the best one through each cell.

        Args:
            a: Where the routes begin: one cell, several, a boolean mask, or shapely geometries.
            b: Where they end, in the same forms.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route`.

        Returns:
            A new `[y, x]` array. It is 0 on every cheapest route, and infinity at each cell that
            no route from `a` to `b` passes through, within `max_cost` for the whole route.

        Example:
            >>> Grid.from_text("...\\n.#.").corridor((0, 0), (2, 0)).tolist()
            [[0.0, 0.0, 0.0], [2.0, inf, 2.0]]
        """
        from ._planning.corridor import find_corridor

        return find_corridor(self._editor.terrain, a, b, options)

    def prepare(self, *, progress: bool | Callable[[int, int], object] = False) -> None:
        """Spend time and memory on a hierarchy and landmarks now, to make later routes faster.

        Routes stay exact after any edit, though some edits undo this work: see `prepared`.

        Args:
            progress: True to show a bar, or a function to call with `(done, total)`.
        """
        from ._planning.preparing import prepare
        from ._support.progress import reporting

        with reporting(progress, "Preparing") as report:
            prepare(self._editor.terrain, report)

    @property
    def prepared(self) -> bool:
        """Whether the work of `prepare` still holds. A cheaper cell or a new way undoes it."""
        return is_prepared(self._editor.terrain)

    def chokepoints(
        self, start: CellLike, goal: CellLike, **options: Unpack[CommonOptions]
    ) -> Mask:
        """Find the cells that would each cut the way if walled, as a tower must not.

        Args:
            start: The cell at which the way begins.
            goal: The cell at which it ends.
            **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `route`.

        Returns:
            A new `[y, x]` mask, without the two ends. It is empty if there is no way to cut. With
            `max_cost`, a wall cuts the way if it leaves no route within that cost.

        Example:
            >>> Grid.from_text("..#..\\n.....").chokepoints((0, 0), (4, 0)).astype(int)
            array([[0, 0, 0, 0, 0],
                   [0, 1, 1, 1, 0]])
        """
        from ._planning.chokepoints import find_chokepoints

        terrain = self._editor.terrain
        ends = (as_cell(start, terrain, "start"), as_cell(goal, terrain, "goal"))
        return find_chokepoints(terrain, read_query(terrain, *ends, "auto", options, "chokepoints"))

    def for_size(self, n: int, *, live: bool = False) -> Self:
        """Make the grid for a square unit that covers several cells.

        Args:
            n: The unit's side, in cells. Its position is its top left cell, and it pays the most
                that any cell under it costs. `to_world(cell, size=n)` gives its centre.
            live: Whether the new grid follows this one's edits, links and blocks. It then takes
                no edits of its own.

        Example:
            >>> grid = Grid.from_text("...\\n...")
            >>> large = grid.for_size(2, live=True)
            >>> grid[2, 1] = 7
            >>> large[1, 0]
            7.0
        """
        from ._map.clearance import Square

        return self._derived(Square(self.moves, n), Recipe(self, "for_size", {"n": n}), live)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        """Say whether the straight line between two cells' centres is clear.

        Walls and blocks stop the line, and it passes corners as a diagonal step does.

        Args:
            a: One end of the line.
            b: The other end.
        """
        from ._map.lines import is_clear

        terrain = self._editor.terrain
        return is_clear(terrain, index_of(a, terrain), index_of(b, terrain))

    def visible_from(self, cell: CellLike, radius: float | None = None) -> NDArray[np.bool_]:
        """Find the field of view from a cell, by symmetric shadowcasting.

        Of two open cells, each sees the other or neither does. Walls and two-way blocks hide what
        is behind them. Sight passes a wall's corner more closely than `line_of_sight` does, but
        between two walls that touch at a corner only if a diagonal step may.

        Args:
            cell: Where the eye is.
            radius: How far it sees, in cells, between centres. By default there is no limit.

        Returns:
            A new `[y, x]` mask of the cells in view, with the walls that are.

        Example:
            >>> Grid.from_text("..#..").visible_from((0, 0)).tolist()
            [[True, True, True, False, False]]
        """
        from ._map.visibility import visible_mask

        terrain = self._editor.terrain
        return visible_mask(terrain, index_of(cell, terrain), radius)

    def smooth(self, route: Route | Iterable[CellLike]) -> list[Cell]:
        """Replace runs of a route's steps by straight lines at any angle.

        Args:
            route: A route, or a path of cells. A route keeps its stops and its avoided cells.

        Returns:
            The waypoints. The lines between them are clear, and cost no more than the route. On a
            grid from `inflated` or `for_size` they keep the body clear of the real walls, even if
            that means going round a corner that the route cut.
        """
        from ._map.lines import smoothed

        terrain = self._editor.terrain
        cells, notes = (
            (route.array, route._notes) if isinstance(route, Route) else (route, NO_NOTES)
        )
        if notes.is_penalized:
            raise WaygridError(
                "a route does not keep an array of penalties, so its lines cannot be priced: "
                "add the penalties to a copy of the grid, and find the route on that"
            )
        path, has_walker = as_cells(cells, terrain), self._real_walls is not None
        return smoothed(terrain, self.placement, path, notes.stops, notes.avoided, has_walker)

    @overload
    def to_cell(self, point: Sequence[float], *, size: int = 1, crs: Any = None) -> Cell: ...
    @overload
    def to_cell(
        self, point: Sequence[Sequence[float]], *, size: int = 1, crs: Any = None
    ) -> NDArray[np.int32]: ...
    @overload
    def to_cell(self, point: Iterable[Any], *, size: int = 1, crs: Any = None) -> Any: ...
    def to_cell(self, point: Iterable[Any], *, size: int = 1, crs: Any = None) -> Any:
        """Find the cell that holds a point, or the cells of many.

        Args:
            point: (x, y) in world coordinates, a shapely point, or a list or n x 2 array of
                points. A longitude may be from -180 to 180 or from 0 to 360, as the map has it.
            size: The side of a square unit whose centre the point is. The result is then the
                unit's position: its top left cell.
            crs: The point's CRS, if it is not the map's. "EPSG:4326" is longitude and latitude.

        Returns:
            The cell (x, y) or, for many points, an n x 2 array.

        Raises:
            WaygridError: If a point is off the map, or the map has no placement.

        Example:
            >>> grid = Grid.from_text("...\\n...", cell_size=16)
            >>> grid.to_cell((40, 8)), grid.to_cell([(40, 8), (0, 20)]).tolist()
            ((2, 0), [[2, 0], [0, 1]])
        """
        from ._world.coordinates import to_cell

        return to_cell(self._context.placed(), self, point, size, crs)

    @overload
    def to_world(self, cell: Sequence[Index], *, size: int = 1) -> tuple[float, float]: ...
    @overload
    def to_world(self, cell: Sequence[CellLike], *, size: int = 1) -> NDArray[np.float64]: ...
    @overload
    def to_world(self, cell: Iterable[Any], *, size: int = 1) -> Any: ...
    def to_world(self, cell: Iterable[Any], *, size: int = 1) -> Any:
        """Find the centre of a cell in world coordinates, or the centres of many.

        Args:
            cell: (x, y), or a list or n x 2 array of cells, on a map that has a placement.
            size: The side of a square unit whose top left cell this is. The result is then the
                centre of the whole unit.

        Returns:
            The point (x, y) or, for many cells, an n x 2 array.

        Example:
            >>> grid = Grid.from_text("...\\n...", cell_size=16)
            >>> grid.to_world((1, 0)), grid.to_world((1, 0), size=2)
            ((24.0, 8.0), (32.0, 16.0))
        """
        from ._world.coordinates import to_world

        return to_world(self._context.placed(), self, cell, size)

    def __str__(self) -> str:
        from ._inputs.text import draw

        return draw(self.costs, self._start, self._goal)

    def __repr__(self) -> str:
        return f"<Grid {self.width} x {self.height}, {self.moves.count} moves>"

    @classmethod
    def _from_array(
        cls,
        array: ArrayLike,
        to_costs: Callable[[ArrayLike], Costs],
        moves: int | Moves,
        cell_size: CellSize | None,
        placement: Placement | None,
    ) -> Self:
        if cell_size is not None:
            from ._world.coordinates import placement_for

            if placement is not None:
                raise WaygridError("a placement has its own cell size: give one or the other")
            placement = placement_for(cell_size, as_moves(moves))
        if placement is None and not hasattr(array, "coords") and not hasattr(array, "crs"):
            to_costs = _costs.from_floats if to_costs is _costs.from_costs else to_costs
            return cls._of(GridParts(to_costs(array), as_moves(moves)))
        from ._map import georeferenced

        return cls._of(georeferenced.parts_of(array, to_costs, moves, placement))
