"""`field_on_disk`, which copies a raster to scratch files, solves it in tiles and writes the
costs, and `DiskField`, the result."""

import math
import os
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np

from ..._grid_access import Context
from ..._inputs.cells import CellLike, as_cell
from ..._inputs.costs import Costs
from ..._inputs.options import NAMES, checked_options
from ..._support.atomic import replacing
from ..._support.dask_client import check_client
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
from .scratch import ScratchArray
from .solving import Solver
from .source import READ_IN_TILES, Source
from .source import Question as Question  # stored pickles look for it here
from .tiles import Tiling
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
    if unknown := next((name for name in others if name not in NAMES), None):
        raise WaygridError(
            f"unknown option {quote(unknown)}: of the options of a search, field_on_disk takes "
            f"avoid, max_cost; and of those for reading, {', '.join(READ_IN_TILES)}"
        )
    checked_options(others, "field_on_disk")
    if not isinstance(direction, str) or direction not in ("from", "to"):
        raise WaygridError(f'direction must be "from" or "to", not {quote(direction)}')
    source = Source(Request(path, moves=moves, companions=companions, **reading), budget)
    question = Question(source, starts, direction == "to", max_cost, avoid)
    return answer(question, out, budget, client, progress)


spell_out_options(field_on_disk)


def answer(
    question: Question,
    out: str | os.PathLike[str],
    budget: Budget,
    client: Any,
    progress: bool | Report,
) -> "DiskField":
    """Run the three stages of `field_on_disk`."""
    source = question.source
    if client is not None:
        check_client(client)
    with (
        unwinding_on_signals(),
        replacing(out) as draft,
        reporting(progress, "Field") as report,
        ScratchArray(draft.parent, source.height) as costs,
    ):

        def report_share(stage: int, share: float) -> None:
            report(int((stage + share) * _PROGRESS_PER_STAGE), _STAGES * _PROGRESS_PER_STAGE)

        _check_out(Path(out), source.request)
        with ExitStack() as stack:
            # A file in rows, or a compressed one, would be decoded again for each tile.
            ground = [
                stack.enter_context(ScratchArray(draft.parent, source.height))
                for _ in range(2 if source.request.asks_for_heights else 1)
            ]
            for strip, layers in stack.enter_context(closing(source.read_all())):
                for array, layer in zip(ground, question.avoiding(strip, layers), strict=True):
                    array.lower(strip, layer)
                report_share(0, (strip.y + strip.height) / source.height)
                del layers, layer  # or they would be held while the next are read
            _check_out(Path(out), source.request)  # a mosaic's files are known only now
            tiling = source.tiling()
            visits = Solver(question, tiling, ground).solve(costs, client, partial(report_share, 1))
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

    _volume = None  # a raster is flat

    path: Path
    width: int
    height: int
    placement: Placement | None
    reached: int
    dearest: float
    tiles: int
    visits: int

    def __init__(
        self, path: Path, question: Question, tiling: Tiling, totals: tuple[int, float], visits: int
    ) -> None:
        request = question.source.request
        request.file = request.file.absolute()  # as `path` is: the working folder may change
        self.path, self._question, self._tiling = path, question, tiling
        self.width, self.height, self.placement = tiling.width, tiling.height, tiling.placement
        self.reached, self.dearest = totals
        self.tiles, self.visits = tiling.count, visits

    def __getitem__(self, cell: CellLike) -> float:
        x, y = as_cell(cell, self)
        return float(self._read(Window(x, y, 1, 1))[0, 0])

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
        tracer = Tracer(question, self._tiling, self._read)
        way = tracer.straightened(tracer.trace(cell), question.source.budget.cells_to_straighten)
        order = 1 if question.inward else -1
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


def _check_out(out: Path, request: Request) -> None:
    if out.suffix.lower() not in (".tif", ".tiff", ".npy"):
        raise WaygridError(f"{out}: a field on disk goes to a .tif, .tiff or .npy file")
    if out.is_dir():
        raise WaygridError(f"{out}: cannot write it: it is a folder")
    with suppress(OSError):  # there is no such file yet
        if any(map(out.samefile, request.files)):
            raise WaygridError(f"{out}: the map is read from this file, so it cannot be replaced")
