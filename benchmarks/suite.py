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


def map_files(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.glob("*.map")) if path.stem not in LEFT_OUT]
    if not paths:
        raise wg.WaygridError(f"there are no .map files in {folder}")
    return paths


def folder_near(maps: Path | None, name: str) -> Path | None:
    """Other kinds of map are in folders of their own, inside MAPS or beside it."""
    folders = [] if maps is None else [maps / name, maps.resolve().parent / name]
    return next(filter(Path.is_dir, folders), None)


def from_folder(folder: Path, moves: int, rows: int) -> Iterator[Course]:
    """Rows evenly spread from each scenario's shortest route to its longest."""
    return (_from_file(path, moves, rows) for path in map_files(folder))


def _from_file(path: Path, moves: int, rows: int) -> Course:
    questions = sorted(scenario.read(Path(f"{path}.scen")), key=lambda row: row.length)
    questions = [row for row in questions if row.length > 0]
    picks = np.linspace(0, len(questions) - 1, min(rows, len(questions))).round().astype(int)
    pairs = [(questions[i].start, questions[i].goal) for i in picks]
    return Course(path.stem, wg.load(path, moves=moves), pairs)


def uniform(folder: Path | None, moves: int, rows: int) -> Iterator[Course]:
    return from_folder(folder, moves, rows) if folder else generated(moves, rows)


def game_map(folder: Path | None, moves: int, rows: int) -> Course:
    """Aftershock or, without it, a generated cave."""
    if folder is None or not (path := folder / "Aftershock.map").exists():
        return with_random_pairs("a cave", generate.cave(512, 512, moves=moves), rows)
    return _from_file(path, moves, rows)


def generated(moves: int, rows: int) -> Iterator[Course]:
    for name, make in GENERATED.items():
        yield with_random_pairs(name, make(moves=moves), rows)


def hills(moves: int | wg.Moves, *, whole: bool) -> wg.Grid:
    """1024 x 1024 of smooth terrain, with costs from 1 to 9."""
    grid = generate.hills(1024, 1024, moves=moves)
    if not whole:
        relief = generate._relief(1024, 1024, seed=0, features=6, finest=6)
        grid[:, :] = 1 + 8 * (relief - relief.min()) / np.ptp(relief)
    return grid


def rough_ground(moves: int) -> wg.Grid:
    """1024 x 1024 of friction from the slope of noisy hills, with costs from 1 to about 20."""
    heights = 400 * generate._relief(1024, 1024, seed=0, features=6, finest=6)
    heights += 12 * generate._relief(1024, 1024, seed=1, features=64, finest=6)
    heights += np.random.default_rng(0).normal(0, 0.5, heights.shape)
    return wg.Grid.from_costs(1 + 2 * np.hypot(*np.gradient(heights)), moves=moves)


def weighted(moves: int, rows: int) -> Iterator[Course]:
    yield with_random_pairs("hills, whole costs", hills(moves, whole=True), rows)
    yield with_random_pairs("hills, any costs", hills(moves, whole=False), rows)


def blemished(moves: int, rows: int) -> Iterator[Course]:
    """Maps that would be easy, but for a few cells."""
    cave = partial(generate.cave, 512, 512, moves=moves)
    for name, grid, cost in (
        ("cave, 20 free cells", cave(), 0.0),
        ("cave, 20 cells at 0.1", cave(), 0.1),
        ("hills, 20 free cells", hills(moves, whole=False), 0.0),
    ):
        for cell in np.random.default_rng(1).choice(np.argwhere(grid.costs.T < wg.WALL), 20):
            grid[cell] = cost
        yield with_random_pairs(name, grid, rows)
    muddy = cave()
    muddy[224:288, 224:288] *= 5
    yield with_random_pairs("cave, 64 x 64 of mud", muddy, rows)


def with_random_pairs(name: str, grid: wg.Grid, rows: int) -> Course:
    """Pairs of cells that are connected."""
    cells, labels = np.argwhere(np.isfinite(grid.costs.T)), grid.copy().regions().T
    chance = np.random.default_rng(0)
    pairs: list[tuple[Cell, Cell]] = []
    while len(pairs) < rows:
        start, goal = map(tuple, chance.choice(cells, 2, replace=False).tolist())
        if labels[start] == labels[goal]:
            pairs.append((start, goal))
    return Course(name, grid, pairs)
