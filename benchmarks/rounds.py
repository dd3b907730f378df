"""Routes and fields in rounds, against `algorithm="astar"` and a plain field on the same map."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import waygrid as wg
from waygrid import generate

from . import suite
from .report import best_times, duration, row, table_head, times

_POINTS = (1, 3, 10, 100)
_MOVES = {"4": wg.Moves(4), "8": wg.Moves(8), "hexagons": wg.Moves.hex("odd-r")}
_RULES: list[dict[str, Any]] = [
    {"points_per_round": points, "overdraw": overdraw}
    for overdraw, points in product((False, True), _POINTS)
]


def measure(maps: Path | None, rows: int) -> Iterator[str]:
    headings = [f"{rule['points_per_round']}{'+' * rule['overdraw']}" for rule in _RULES]
    yield table_head("Map", "Moves", "A*", *headings, "Field")
    for (name, costs), (called, moves) in product(_maps(maps).items(), _MOVES.items()):
        course = suite.with_random_pairs(name, wg.Grid.from_costs(costs, moves=moves), rows)
        if name.endswith("prepared"):
            course.grid.prepare()
        astar = partial(_routes, course, {"algorithm": "astar"})
        plain, *in_rounds = best_times([astar, *(partial(_routes, course, r) for r in _RULES)], 3)
        field = partial(course.grid.field_from, course.pairs[0][0])
        before, after = best_times([field, partial(field, points_per_round=10)], 3)
        ratios = [*(seconds / plain for seconds in in_rounds), after / before]
        yield row(name, called, duration(plain / rows), *map(times, ratios))


def _maps(maps: Path | None) -> dict[str, Any]:
    game = suite.game_map(maps, 8, 1)
    tiles = np.random.default_rng(0).choice([1, 2, 3, wg.WALL], (32, 32), p=[0.6, 0.2, 0.1, 0.1])
    return {
        "empty": np.ones((512, 512)),
        "16 x 16, empty": np.ones((16, 16)),
        "1% rocks": np.where(np.random.default_rng(0).random((512, 512)) < 0.01, wg.WALL, 1),
        game.name: game.grid.costs,
        "noise": generate.noise(512, 512).costs,
        "hills": generate.hills(512, 512).costs,
        "32 x 32, mixed": tiles,
        "empty, one free cell": np.arange(512 * 512).reshape(512, 512).clip(max=1),
        "hills, prepared": generate.hills(512, 512).costs,
    }


def _routes(course: suite.Course, options: dict[str, Any]) -> None:
    for start, goal in course.pairs:
        _cells = course.grid.route(start, goal, **options).array
