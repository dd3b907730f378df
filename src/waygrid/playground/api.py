"""What the page can ask for. Each job takes a request's parameters and body."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import generate
from ..algorithms import Algorithm, check_algorithm
from ..cells import Cell
from ..costs import WALL, as_cost
from ..errors import WaygridError, quote
from ..formats import load, text_map
from ..grid import Grid
from ..moves import Moves
from . import wire
from .recording import record
from .scenes import SCENES
from .snippet import snippet
from .store import MAX_SIDE, Store

Params = Mapping[str, Any]

_GENERATORS = {"maze": generate.maze, "cave": generate.cave, "hills": generate.hills}


class Api:
    def __init__(self, first: Grid, name: str) -> None:
        self._first, self._name = first, name
        self._store = Store()

    def first_map(self, params: Params, body: bytes) -> bytes:
        return self._hand_out(self._first.copy(), self._name)

    def scenes(self, params: Params, body: bytes) -> bytes:
        names = ("title", "lesson", "algorithms")
        return wire.pack({"scenes": [{n: getattr(s, n) for n in names} for s in SCENES]}, {})

    def scene(self, params: Params, body: bytes) -> bytes:
        if params["number"] >= len(SCENES):
            raise WaygridError(f"there is no scene {params['number']}")
        scene = SCENES[params["number"]]
        return self._hand_out(scene.grid(), "scene" if scene.drawing else "meadow")

    def generate(self, params: Params, body: bytes) -> bytes:
        fields = wire.read_fields(body)
        kind, size = (
            str(fields.get("kind")),
            wire.read_size(fields.get("width"), fields.get("height")),
        )
        if kind not in _GENERATORS:
            raise WaygridError(f"the kind must be maze, cave or hills, not {quote(kind)}")
        return self._hand_out(_GENERATORS[kind](*size, seed=fields.get("seed", 0)), kind)

    def open(self, params: Params, body: bytes) -> bytes:
        """The file's name is only shown. Nothing but its suffix reaches the disk."""
        name = params.get("name", "map")[-200:]
        suffix = re.search(r"(\.[A-Za-z0-9]{1,12})?\Z", name)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"upload{suffix[0] if suffix else ''}")
            path.write_bytes(body)
            try:
                return self._hand_out(load(path, max_side=MAX_SIDE), name)
            except WaygridError as error:
                raise WaygridError(str(error).replace(str(path), name)) from None

    def receive(self, params: Params, body: bytes) -> bytes:
        grid = wire.read_map(*wire.read_size(params["width"], params["height"]), body)
        return wire.pack({"key": self._store.add(grid)}, {})

    def copy(self, params: Params, body: bytes) -> bytes:
        return self._hand_out(self._store.get(params["key"]).copy(), "map")

    def edit(self, params: Params, body: bytes) -> bytes:
        """`edits` is a list of [cell, cost], with null for a wall."""
        grid, edits = self._store.get(params["key"]), wire.read_fields(body).get("edits")
        if not isinstance(edits, list) or not all(
            isinstance(e, list) and len(e) == 2 for e in edits
        ):
            raise WaygridError("edits must be a list of [cell, cost]")
        checked = [
            (wire.read_cell(cell, grid), WALL if cost is None else as_cost(cost, f"cell {cell}"))
            for cell, cost in edits
        ]
        for cell, cost in checked:
            grid[cell] = cost
        return wire.pack({}, {})

    def route(self, params: Params, body: bytes) -> bytes:
        grid, start, goal, algorithm = self._question(params, body)
        return wire.pack(
            *wire.route_parts(grid.route(start, goal, algorithm=algorithm), grid.width)
        )

    def trace(self, params: Params, body: bytes) -> bytes:
        grid, start, goal, algorithm = self._question(params, body)
        return record(grid.search(start, goal, algorithm=algorithm), grid.width)

    def python(self, params: Params, body: bytes) -> bytes:
        return wire.pack({"text": snippet(*self._question(params, body))}, {})

    def text(self, params: Params, body: bytes) -> bytes:
        grid, fields = self._store.get(params["key"]), wire.read_fields(body)
        grid.start = wire.read_cell(fields.get("start"), grid)
        grid.goal = None if fields.get("goal") is None else wire.read_cell(fields["goal"], grid)
        return wire.pack({"text": text_map.dumps(grid)}, {})

    def _hand_out(self, grid: Grid, name: str) -> bytes:
        return wire.pack_map(grid, self._store.add(grid), name)

    def _question(self, params: Params, body: bytes) -> tuple[Grid, Cell, Cell, Algorithm]:
        fields = wire.read_fields(body)
        algorithm = fields.get("algorithm", "auto")
        check_algorithm(algorithm)
        moves = Moves(fields.get("moves", 4), fields.get("corners", "never"))
        grid = self._store.get(params["key"], moves if moves.count == 8 else Moves(4))
        start, goal = (wire.read_cell(fields.get(end), grid) for end in ("start", "goal"))
        return grid, start, goal, algorithm
