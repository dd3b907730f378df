"""The jobs that the page can ask for: open a map, edit it, and put questions to the engine.

Each job takes a `Request`, and returns the reply's bytes (see wire.py).
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from .. import WALL, Grid, WaygridError, generate
from ..errors import quote
from . import downloads, metadata, wire
from .answers import pack_field, pack_route
from .flocks import Flocks
from .recording import record
from .scenes import SCENES
from .snippet import snippet
from .store import Store, forgotten
from .upload import Upload
from .walking import MAX_TICKS, Walk
from .wire import Cell

_GENERATORS = {"maze": generate.maze, "cave": generate.cave, "hills": generate.hills}


class Request:
    """`params` are from the address. `copy` and `grid` are there if it names a map's key."""

    def __init__(self, store: Store, params: Mapping[str, Any], body: bytearray) -> None:
        self.store, self.params = store, params
        if "key" in params:
            self.copy = store.get(params["key"])
            self.grid = self.copy.grid
        self.fields, self.data = wire.read(bytes(body) or b"{}")
        self.get = self.fields.get
        self.algorithm = self.get("algorithm", "auto")  # the library refuses an unknown one

    def cell(self, name: str) -> Cell:
        return wire.read_cell(self.get(name), self.grid)

    def ends(self) -> tuple[Cell, Cell]:
        return self.cell("start"), self.cell("goal")


Job = Callable[[Request], bytes]


def hand_out(request: Request, grid: Grid, name: str, **more: object) -> bytes:
    """The reply that gives the page a new map."""
    start, goal = (cell and wire.index(cell, grid.width) for cell in (grid.start, grid.goal))
    fields = metadata.describe(grid) | {"width": grid.width, "height": grid.height}
    fields |= {"key": request.store.add(grid), "name": name, "start": start, "goal": goal}
    return wire.pack(**fields, **more, costs=grid.costs, heights=grid.heights)


def list_scenes(request: Request) -> bytes:
    names = ("title", "lesson", "algorithms", "chicks")
    return wire.pack(scenes=[{name: getattr(scene, name) for name in names} for scene in SCENES])


def open_scene(request: Request) -> bytes:
    if (number := request.params["number"]) >= len(SCENES):
        raise WaygridError(f"there is no scene {number}")
    return hand_out(request, SCENES[number].grid(), "scene" if SCENES[number].drawing else "meadow")


def generate_map(request: Request) -> bytes:
    kind = str(request.get("kind"))
    size = wire.read_size(request.get("width"), request.get("height"))
    if kind not in _GENERATORS:
        raise WaygridError(f"the kind must be maze, cave or hills, not {quote(kind)}")
    seed, moves = request.get("seed", 0), metadata.read_moves(request.fields)
    return hand_out(request, _GENERATORS[kind](*size, seed=seed, moves=moves), kind)


def open_files(request: Request) -> bytes:
    """Where another choice could help, a failure is a reply with a `problem`."""
    upload = Upload(request.fields, request.data)
    choices = {"name": upload.name, "maps": upload.maps, "options": upload.boxes}
    try:
        return hand_out(request, upload.open(), upload.name, choices=choices)
    except WaygridError as error:
        if len(upload.maps) == 1 and not upload.boxes:
            raise
        return wire.pack(problem=str(error), choices=choices)


def receive(request: Request) -> bytes:
    grid = metadata.read_grid(request.data, wire.read_size(**request.params), request.fields)
    return wire.pack(key=request.store.add(grid), moves=asdict(grid.moves))


def edit(request: Request) -> bytes:
    """`edits` has null for a wall, and `links` has all that now leave those cells."""
    grid, fields = request.grid, request.fields
    costs = {
        wire.read_cell(cell, grid): WALL if cost is None else wire.read_amount(cost, "a cost")
        for cell, cost in wire.read_rows(fields, "edits", "cell", "cost")
    }
    links = metadata.read_links(fields, grid)
    moves = metadata.read_moves(fields) if "moves" in fields else grid.moves
    with request.copy.lock:
        request.copy.edit(costs, links, moves)
    request.store.trim()
    return wire.pack()


def route(request: Request) -> bytes:
    grid, ends = request.grid, request.ends()
    found = grid.route(*ends, algorithm=request.algorithm)
    return pack_route(grid, found, *ends, with_line=bool(request.get("anyAngle")))


def trace(request: Request) -> bytes:
    return record(request.grid, *request.ends(), request.algorithm)


def walk(request: Request) -> bytes:
    with _walk(request) as walker:
        most = wire.read_whole(request.get("ticks", 1), "ticks", 1, MAX_TICKS)
        if request.get("picked") and (refusal := walker.decline(*request.ends())):
            return refusal
        return walker.advance(*request.ends(), most, bool(request.get("newPlan")))


def preview(request: Request) -> bytes:
    with _walk(request) as walker:
        ends = request.ends()
        found = walker.preview(*ends)
        return pack_route(walker.known, found, *ends, with_line=bool(request.get("anyAngle")))


def movement_range(request: Request) -> bytes:
    start, budget = request.cell("start"), wire.read_amount(request.get("budget"), "the budget")
    return pack_field(request.grid, request.grid.field_from(start, max_cost=budget))


def flow(request: Request) -> bytes:
    goal = request.cell("goal")
    return pack_field(request.grid, request.grid.field_to(goal), goal)


def hatch(request: Request) -> bytes:
    with request.copy.lock:
        return _flocks(request).hatch(request.fields)


def crowd(request: Request) -> bytes:
    with request.copy.lock:
        return _flocks(request).step(request.fields)


def python(request: Request) -> bytes:
    # So that a refusal is said now, and not by the program.
    request.grid.search(*request.ends(), algorithm=request.algorithm)
    return wire.pack(text=snippet(request.grid, *request.ends(), request.algorithm))


def download(request: Request) -> bytes:
    grid = request.grid
    grid.start = request.cell("start")
    grid.goal = None if request.get("goal") is None else request.cell("goal")
    data = downloads.as_text(grid) if request.get("text") else downloads.lossless(grid)
    return wire.pack(data=np.frombuffer(data, np.uint8))


def _flocks(request: Request) -> Flocks:
    if request.copy.flocks is None:
        request.copy.flocks = Flocks(request.copy.grid)
        request.store.trim()
    return request.copy.flocks


@contextmanager
def _walk(request: Request) -> Iterator[Walk]:
    """The map's walk. `begin` asks for a new one, which knows what the page remembers."""
    copy = request.copy
    with copy.lock:
        if request.get("begin"):
            copy.walk = Walk(copy.grid, request.algorithm, request.get("sight"))
            request.store.trim()
            copy.walk.recall(request.cell("start"), request.fields, request.data)
        if copy.walk is None:
            raise forgotten()
        yield copy.walk
