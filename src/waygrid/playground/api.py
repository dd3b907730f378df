"""The jobs that the page can ask for: open a map, edit it, and put questions to the engine.

Each job takes a request's parameters and body, and returns the reply's bytes (see wire.py).
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from .. import WALL, Grid, WaygridError, generate
from ..errors import quote
from . import downloads, metadata, wire
from .any_angle import pack_route
from .flocks import Flocks
from .recording import record
from .scenes import SCENES
from .snippet import snippet
from .steepness import cut_off_by_slopes
from .store import Store, forgotten
from .upload import Upload
from .walking import MAX_TICKS, Walk
from .wire import Cell

Params = Mapping[str, Any]

_GENERATORS = {"maze": generate.maze, "cave": generate.cave, "hills": generate.hills}


class Api:
    """`first` is the map that a new tab opens on."""

    def __init__(self, first: Grid, name: str) -> None:
        self._first, self._name = first, name
        self._store = Store()

    def first_map(self, params: Params, body: bytes) -> bytes:
        return self._hand_out(self._first.copy(), self._name)

    def scenes(self, params: Params, body: bytes) -> bytes:
        names = ("title", "lesson", "algorithms", "chicks")
        return wire.pack({"scenes": [{n: getattr(s, n) for n in names} for s in SCENES]}, {})

    def scene(self, params: Params, body: bytes) -> bytes:
        if params["number"] >= len(SCENES):
            raise WaygridError(f"there is no scene {params['number']}")
        scene = SCENES[params["number"]]
        return self._hand_out(scene.grid(), "scene" if scene.drawing else "meadow")

    def generate(self, params: Params, body: bytes) -> bytes:
        fields, _ = wire.read(body)
        kind = str(fields.get("kind"))
        size = wire.read_size(fields.get("width"), fields.get("height"))
        if kind not in _GENERATORS:
            raise WaygridError(f"the kind must be maze, cave or hills, not {quote(kind)}")
        seed, moves = fields.get("seed", 0), metadata.read_moves(fields)
        return self._hand_out(_GENERATORS[kind](*size, seed=seed, moves=moves), kind)

    def open(self, params: Params, body: bytes) -> bytes:
        """Where another choice could help, a failure is a reply with a `problem`."""
        upload = Upload(*wire.read(body))
        choices = {"name": upload.name, "maps": upload.maps, "options": upload.boxes}
        try:
            return self._hand_out(upload.open(), upload.name, choices=choices)
        except WaygridError as error:
            if len(upload.maps) == 1 and not upload.boxes:
                raise
            return wire.pack({"problem": str(error), "choices": choices}, {})

    def receive(self, params: Params, body: bytes) -> bytes:
        size = wire.read_size(params["width"], params["height"])
        fields, deflated = wire.read(body)
        grid = metadata.read_grid(deflated, size, fields)
        return wire.pack({"key": self._store.add(grid), "moves": asdict(grid.moves)}, {})

    def edit(self, params: Params, body: bytes) -> bytes:
        """`edits` has null for a wall, and `links` has all that now leave those cells."""
        copy, (fields, _) = self._store.get(params["key"]), wire.read(body)
        costs = {
            wire.read_cell(cell, copy.grid): WALL
            if cost is None
            else wire.read_amount(cost, "a cost")
            for cell, cost in wire.read_rows(fields, "edits", "cell", "cost")
        }
        links = metadata.read_links(fields, copy.grid)
        moves = metadata.read_moves(fields) if "moves" in fields else copy.grid.moves
        with copy.lock:
            copy.edit(costs, links, moves)
        self._store.trim()
        return wire.pack({}, {})

    def route(self, params: Params, body: bytes) -> bytes:
        grid, start, goal, algorithm = self._question(params, body)
        route, (fields, _) = grid.route(start, goal, algorithm=algorithm), wire.read(body)
        return pack_route(grid, route, start, goal, with_line=bool(fields.get("anyAngle")))

    def trace(self, params: Params, body: bytes) -> bytes:
        return record(*self._question(params, body))

    def walk(self, params: Params, body: bytes) -> bytes:
        with self._walking(params, body) as (walk, grid, fields):
            most = wire.read_whole(fields.get("ticks", 1), "ticks", 1, MAX_TICKS)
            here, goal = _ends(fields, grid)
            if fields.get("picked") and (refusal := walk.decline(here, goal)):
                return refusal
            return walk.advance(here, goal, most, bool(fields.get("newPlan")))

    def preview(self, params: Params, body: bytes) -> bytes:
        with self._walking(params, body) as (walk, grid, fields):
            ends = _ends(fields, grid)
            route = walk.preview(*ends)
            return pack_route(walk.known, route, *ends, with_line=bool(fields.get("anyAngle")))

    def range(self, params: Params, body: bytes) -> bytes:
        grid, (fields, _) = self._store.get(params["key"]).grid, wire.read(body)
        start = wire.read_cell(fields.get("start"), grid)
        budget = wire.read_amount(fields.get("budget"), "the budget")
        return wire.pack_field(grid.field_from(start, max_cost=budget))

    def flow(self, params: Params, body: bytes) -> bytes:
        grid, (fields, _) = self._store.get(params["key"]).grid, wire.read(body)
        goal = wire.read_cell(fields.get("goal"), grid)
        field = grid.field_to(goal)
        return wire.pack_field(field, tooSteep=cut_off_by_slopes(grid, field, goal))

    def hatch(self, params: Params, body: bytes) -> bytes:
        with self._flocks(params) as flocks:
            return flocks.hatch(wire.read(body)[0])

    def crowd(self, params: Params, body: bytes) -> bytes:
        with self._flocks(params) as flocks:
            return flocks.step(wire.read(body)[0])

    def python(self, params: Params, body: bytes) -> bytes:
        grid, start, goal, algorithm = self._question(params, body)
        # So that a refusal is said now, and not by the program.
        grid.search(start, goal, algorithm=algorithm)
        return wire.pack({"text": snippet(grid, start, goal, algorithm)}, {})

    def download(self, params: Params, body: bytes) -> bytes:
        grid, (fields, _) = self._store.get(params["key"]).grid, wire.read(body)
        grid.start = wire.read_cell(fields.get("start"), grid)
        grid.goal = None if fields.get("goal") is None else wire.read_cell(fields["goal"], grid)
        data = downloads.as_text(grid) if fields.get("text") else downloads.lossless(grid)
        return wire.pack({}, {"data": np.frombuffer(data, np.uint8)})

    def _hand_out(self, grid: Grid, name: str, **more: object) -> bytes:
        start, goal = (cell and wire.index(cell, grid.width) for cell in (grid.start, grid.goal))
        fields = metadata.describe(grid) | {"width": grid.width, "height": grid.height}
        fields |= {"key": self._store.add(grid), "name": name, "start": start, "goal": goal}
        heights = {} if grid.heights is None else {"heights": grid.heights}
        return wire.pack(fields | more, {"costs": grid.costs} | heights)

    def _question(self, params: Params, body: bytes) -> tuple[Grid, Cell, Cell, Any]:
        grid, (fields, _) = self._store.get(params["key"]).grid, wire.read(body)
        return grid, *_ends(fields, grid), _algorithm(fields)

    @contextmanager
    def _flocks(self, params: Params) -> Iterator[Flocks]:
        copy = self._store.get(params["key"])
        with copy.lock:
            if copy.flocks is None:
                copy.flocks = Flocks(copy.grid)
                self._store.trim()
            yield copy.flocks

    @contextmanager
    def _walking(self, params: Params, body: bytes) -> Iterator[tuple[Walk, Grid, wire.Fields]]:
        """The map's walk. `begin` asks for a new one, which knows what the page remembers."""
        copy, (fields, memory) = self._store.get(params["key"]), wire.read(body)
        with copy.lock:
            if fields.get("begin"):
                copy.walk = Walk(copy.grid, _algorithm(fields), fields.get("sight"))
                self._store.trim()
                copy.walk.recall(_ends(fields, copy.grid)[0], fields, memory)
            if copy.walk is None:
                raise forgotten()
            yield copy.walk, copy.grid, fields


def _ends(fields: wire.Fields, grid: Grid) -> tuple[Cell, Cell]:
    return wire.read_cell(fields.get("start"), grid), wire.read_cell(fields.get("goal"), grid)


def _algorithm(fields: wire.Fields) -> Any:
    """The name as it was sent. The library refuses one that it does not know."""
    return fields.get("algorithm", "auto")
