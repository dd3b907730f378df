"""`field_on_disk`, which copies a raster to scratch files, solves it in tiles and writes the
costs, and `DiskField`, the result."""

import math
import os
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np

from ..._grid_access import Context
from ..._inputs.cell_sets import is_one_cell
from ..._inputs.cells import CellLike, all_cells, any_geometry, as_cell
from ..._inputs.costs import WALL, Costs
from ..._inputs.options import checked_options
from ..._inputs.scalars import any_number, real
from ..._support.atomic import replacing
from ..._support.progress import Report, reporting
from ..._support.signals import unwinding_on_signals
from ...errors import WaygridError, quote
from ...formats.band import Window
from ...formats.files import naming
from ...formats.options import OPTIONS, ReaderOptions, spell_out_options
from ...formats.request import Request
from ...moves import Moves
from ...placement import Placement
from ...route import Route, Status
from . import output
from .budget import Budget
from .runners import InProcess, OnCluster
from .scratch import ScratchArray
from .solving import solve
from .source import Source
from .tiles import Layers, Seeds, Tiling
from .tracing import Tracer

_STAGES = 3  # reading, solving and writing
_PROGRESS_PER_STAGE = 1000


def field_on_disk(
    path: str | os.PathLike[str],
    starts: Any,
    out: str | os.PathLike[str],
    *,
    memory: str | int = "1GB",
    client: Any = None,
    direction: Literal["from", "to"] = "from",
    max_cost: float | None = None,
    avoid: Any = None,
    progress: bool | Report = False,
    moves: int | Moves | None = None,
    companions: str | os.PathLike[str] | None = None,
    **options: Unpack[ReaderOptions],
) -> "DiskField":
    """Work out a field over a raster that does not fit in memory, and write it to a file.

    The costs are those of `wg.load(path, ...).field_from(starts)`. The work needs room for scratch
    files beside `out`. If it fails or is stopped, they are gone and `out` is as it was.

    Args:
        path: A GeoTIFF, a `.vrt` mosaic, or an ESRI ASCII raster.
        starts: A cell, several, `{cell: starting cost}`, or shapely geometries in the raster's
            coordinates. The field does not spread from one that is a wall.
        out: The `.tif` or `.npy` file for the costs, as `wg.export` would write a field's.
        memory: The most that the process should take, as in "500MB", or in bytes. Python and GDAL
            need up to 150 MB of it, whatever the raster.
        client: A `dask.distributed.Client`, on whose workers the tiles are solved. They need
            waygrid, but none of the files.
        direction: "to" gives the costs to `starts`, as `Grid.field_to` does.
        max_cost: Leave out the cells that cost more.
        avoid: Cells or geometries to treat as walls, `starts` aside.
        progress: True draws a bar on standard error. A function is called with how much is done
            and the total.
        moves: The movement rule, as for `wg.load`.
        companions: The only folder in which to look for other files, as for `wg.load`.
        **options: How to read the raster, as for `wg.load`.

    Returns:
        The field, which reads costs and routes from `out`.

    Raises:
        WaygridError: If the input is bad, or the disk is full.
    """
    budget = Budget.of(memory)
    reading: dict[str, Any] = dict(options)
    others = {name: reading.pop(name) for name in options if name not in OPTIONS}
    checked_options(others, "field_on_disk")
    if not isinstance(direction, str) or direction not in ("from", "to"):
        raise WaygridError(f'direction must be "from" or "to", not {quote(direction)}')
    source = Source(Request(path, moves=moves, companions=companions, **reading), budget)
    question = Question(source, starts, direction == "to", max_cost, avoid)
    return answer(question, out, budget, client, progress)


spell_out_options(field_on_disk)


class Question:
    """A raster, and the checked arguments of a field over it."""

    def __init__(
        self, source: Source, starts: Any, inward: bool, max_cost: float | None, avoid: Any
    ) -> None:
        self.source, self.inward = source, inward
        self.max_cost = None if max_cost is None else any_number(max_cost, "max_cost")
        role = "goal" if inward else "start"
        cells = _cells(source, list(starts) if isinstance(starts, Mapping) else starts, role)
        costs = np.zeros(len(cells))
        if isinstance(starts, Mapping):
            costs = np.array([_starting_cost(cost, cell) for cell, cost in starts.items()])
            if any_geometry(starts):
                costs = costs.repeat([len(_cells(source, [place], role)) for place in starts])
        self.sources = Seeds(cells[:, 0], cells[:, 1], costs)
        avoided = _cells(source, [] if avoid is None else avoid, "cell to avoid")
        numbers = (each @ (1, source.width) for each in (avoided, cells))
        self._avoided = avoided[~np.isin(*numbers)]

    def avoiding(self, window: Window, layers: Layers) -> Layers:
        """Make walls of the cells to avoid, in the ground of one window."""
        x, y = (self._avoided - (window.x, window.y)).T
        is_inside = (x >= 0) & (x < window.width) & (y >= 0) & (y < window.height)
        layers[0][y[is_inside], x[is_inside]] = WALL
        return layers

    def read_ground(self, window: Window) -> Layers:
        return self.avoiding(window, self.source.read(window))


def answer(
    question: Question,
    out: str | os.PathLike[str],
    budget: Budget,
    client: Any,
    progress: bool | Report,
) -> "DiskField":
    """Run the three stages of `field_on_disk`."""
    source = question.source
    runner = InProcess() if client is None else OnCluster(client, budget.tiles_in_flight)
    with (
        unwinding_on_signals(),
        closing(runner),
        replacing(out) as draft,
        reporting(progress, "Field") as report,
        ScratchArray(draft.parent, source.height) as costs,
    ):

        def report_share(stage: int, share: float) -> None:
            report(int((stage + share) * _PROGRESS_PER_STAGE), _STAGES * _PROGRESS_PER_STAGE)

        output.check_suffix(Path(out))
        _check_can_replace(Path(out), source.request)
        with ExitStack() as stack:
            # A file in rows, or a compressed one, would be decoded again for each tile.
            ground: list[ScratchArray] = []
            for strip, layers in stack.enter_context(closing(source.read_all())):
                ground = ground or [
                    stack.enter_context(ScratchArray(draft.parent, source.height)) for _ in layers
                ]
                for array, layer in zip(ground, question.avoiding(strip, layers), strict=True):
                    array.lower(strip, layer)
                report_share(0, (strip.y + strip.height) / source.height)
                del layers, layer  # or they would be held while the next are read
            _check_can_replace(Path(out), source.request)  # a mosaic's files are known only now
            tiling = source.tiling()
            visits = solve(
                tiling,
                lambda window: [array.read(window) for array in ground],
                question.sources,
                costs,
                inward=question.inward,
                max_cost=question.max_cost,
                runner=runner,
                report=partial(report_share, 1),
            )
        least = float(question.sources.costs.min(initial=0))
        totals = output.write(costs, tiling, least, draft, budget, partial(report_share, 2))
    return DiskField(Path(out).absolute(), question, tiling, totals, visits)


class DiskField:
    """A field whose costs are in a file. `wg.field_on_disk` makes one.

    `field[x, y]` is a cell's cost, and is infinity where the field does not reach. The object is
    small, and can be pickled to trace routes later, for as long as the raster and the file of costs
    stay as they are.

    Attributes:
        path: The file of costs.
        width: The width of the map, in cells.
        height: Its height.
        placement: Where it lies in the world, if that is known.
        reached: How many cells have a cost.
        dearest: The greatest of those costs, or minus infinity if there is none.
        tiles: How many tiles the map was cut into.
        visits: How many times a tile was solved. Winding routes make it larger than `tiles`.
    """

    path: Path
    width: int
    height: int
    placement: Placement | None
    reached: int
    dearest: float
    tiles: int
    visits: int

    def __init__(
        self, path: Path, question: Question, tiling: Tiling, totals: output.Totals, visits: int
    ) -> None:
        request = question.source.request
        request.file = request.file.absolute()  # as `path` is: the working folder may change
        self.path, self._question, self._tiling = path, question, tiling
        self.width, self.height, self.placement = tiling.width, tiling.height, tiling.placement
        self.reached, self.dearest = totals
        self.tiles, self.visits = tiling.count, visits

    def __getitem__(self, cell: CellLike) -> float:
        return float(self._read(Window(*as_cell(cell, self), 1, 1))[0, 0])

    __iter__ = None  # or Python would iterate through __getitem__

    def route(self, cell: Any) -> Route:
        """Trace one route, reading only the ground round it.

        Args:
            cell: Where the route ends or, in a field to goals, where it starts. It may be a
                shapely point in the raster's coordinates.

        Returns:
            A cheapest route between the cell and a source. If the field does not reach the cell,
            the status is `UNREACHABLE`, or `LIMIT` if the field has a `max_cost`.
        """
        question, context = self._question, Context(self._tiling.moves, self.placement)
        cell = as_cell(cell, self)
        if self[cell] == math.inf:
            return Route(self._failure(), "dijkstra", self.reached, b"", b"", math.inf, context)
        sources, inward = question.sources, question.inward
        tracer = Tracer(self._tiling, question.read_ground, self._read, sources, inward)
        way = tracer.straightened(tracer.trace(cell), question.source.budget.cells_to_straighten)
        order = 1 if inward else -1
        cells = way.cells[::order].astype(np.int32)
        costs = np.append(0.0, way.step_costs[::order].cumsum())
        steps = cells.tobytes(), costs.tobytes(), float(costs[-1])
        return Route(Status.FOUND, "dijkstra", self.reached, *steps, context)

    def __repr__(self) -> str:
        way, count = "to" if self._question.inward else "from", len(self._question.sources.x)
        return f"<DiskField {self.width} x {self.height}, {way} {count} cells, in {self.path.name}>"

    def _read(self, window: Window) -> Costs:
        with naming(self.path):
            return output.read(self.path, window)

    def _failure(self) -> Status:
        question = self._question
        limit = math.inf if question.max_cost is None else question.max_cost
        if not self.reached and (question.sources.costs <= limit).any():
            return Status.GOAL_BLOCKED if question.inward else Status.START_BLOCKED
        return Status.LIMIT if limit < math.inf else Status.UNREACHABLE


def _cells(source: Source, given: Any, role: str) -> Any:
    """Read one cell, several, a mask or geometries, as an n x 2 array."""
    if callable(given):
        raise WaygridError(f"a field needs each {role} as a cell, not a function")
    if getattr(given, "dtype", None) == np.bool_ and given.shape == (source.height, source.width):
        given = np.argwhere(given)[:, ::-1]
    return all_cells([given] if is_one_cell(given) else given, source, role).astype(np.int64)


def _starting_cost(value: object, cell: object) -> float:
    cost = real(value)
    if cost is None or not math.isfinite(cost):
        raise WaygridError(f"the cost at {cell} must be a finite number, not {quote(value)}")
    return cost


def _check_can_replace(out: Path, request: Request) -> None:
    if out.is_dir():
        raise WaygridError(f"{out}: cannot write it: it is a folder")
    with suppress(OSError):  # there is no such file yet
        if any(map(out.samefile, request.files)):
            raise WaygridError(f"{out}: the map is read from this file, so it cannot be replaced")
