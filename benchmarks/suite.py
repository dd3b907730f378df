"""The maps to race on, and the questions to ask of each."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import waygrid as wg
from waygrid import generate
from waygrid.formats import scenario

from .contenders import Cell

# One is too small to time, and the other's scenario is stale.
LEFT_OUT = {"arena", "battleground"}

GENERATED: dict[str, Callable[..., wg.Grid]] = {
    "cave-256": partial(generate.cave, 256, 256),
    "cave-512": partial(generate.cave, 512, 512),
    "rooms-512": partial(generate.rooms, 512, 512),
    "maze-512-wide": partial(generate.maze, 512, 512, corridor=31),
    "maze-512-narrow": partial(generate.maze, 512, 512),
    "noise-512": partial(generate.noise, 512, 512),
}


class Course(NamedTuple):
    name: str
    grid: wg.Grid
    pairs: list[tuple[Cell, Cell]]


def from_folder(folder: Path, moves: int, rows: int) -> Iterator[Course]:
    """Rows evenly spread from each scenario's shortest route to its longest."""
    paths = [path for path in sorted(folder.glob("*.map")) if path.stem not in LEFT_OUT]
    if not paths:
        raise wg.WaygridError(f"there are no .map files in {folder}")
    for path in paths:
        questions = sorted(scenario.read(Path(f"{path}.scen")), key=lambda row: row.length)
        questions = [row for row in questions if row.length > 0]
        picks = np.linspace(0, len(questions) - 1, min(rows, len(questions))).round().astype(int)
        pairs = [(questions[i].start, questions[i].goal) for i in picks]
        yield Course(path.stem, wg.load(path, moves=moves), pairs)


def generated(moves: int, rows: int) -> Iterator[Course]:
    """Random pairs of cells that are connected."""
    for name, make in GENERATED.items():
        grid = make(moves=moves)
        cells = np.argwhere(np.isfinite(grid.costs.T))
        chance = np.random.default_rng(0)
        pairs: list[tuple[Cell, Cell]] = []
        while len(pairs) < rows:
            start, goal = map(tuple, chance.choice(cells, 2, replace=False).tolist())
            if grid.route(start, goal):
                pairs.append((start, goal))
        yield Course(name, grid, pairs)
