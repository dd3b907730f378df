"""The options that are crossed. Each row draws its keywords for a world and a start.

`goals` is no keyword: it is the form in which a question gives its goals.
"""

import math
from typing import get_args

import numpy as np
import shapely

from waygrid._inputs.options import Algorithm


class Shape:
    """Some cells, which waygrid reads as a geometry, and the oracle as a list. The first is a
    point, and each of the others a small polygon round its centre."""

    def __init__(self, world, cells):
        self.cells, placement = cells, world.placement
        points = shapely.points(cells if placement is None else placement.to_world(np.array(cells)))
        radius = 0.1 * (1 if placement is None else abs(placement.transform[0]))
        parts = [points[0], *shapely.buffer(points[1:], radius, quad_segs=1)]
        self.__geo_interface__ = shapely.GeometryCollection(parts).__geo_interface__

    def __getitem__(self, index):
        return self.cells[index]


def cells(world, *counts):
    return [world.any_cell() for _ in range(world.one_of(counts))]


def budget(world):
    return world.one_of([0, 2.37, 7.71, 30.13]) * world.ground_length((0, 0), (1, 0))


def penalties(world, _):
    """Some are at the ends of links, which pay them too."""
    ends = [cell for link in world.links for cell in link if world.chance.random() < 0.5]
    return {"penalty": {c: world.one_of([0, 0.5, 9, math.inf]) for c in cells(world, 1, 6) + ends}}


def heading(world, start):
    return {"turn_cost": 5.0, "heading": world.one_of(world.oracle().offsets(start))[0]}


def tour(world, _):
    stops = [world.open_cell() for _ in range(world.one_of([1, 2, 3, 3]))]
    return {"via": stops + cells(world, 0, 0, 0, 1), "order": "best"}


def rounds(world, _):
    points = world.one_of([1, 3, 4.37, 20.13]) * world.ground_length((0, 0), (1, 0))
    return {"points_per_round": points, "points_left": points * world.one_of([0, 0.5, 1, 1])}


def named(algorithm):
    return lambda *_: {"algorithm": algorithm}


ALGORITHMS = [name for name in get_args(Algorithm) if name != "auto"]
OPTIONS = {
    "no option": lambda *_: {},
    "avoid": lambda world, _: {"avoid": cells(world, 1, 3, 8)},
    "avoid a geometry": lambda world, _: {"avoid": Shape(world, cells(world, 1, 3, 8))},
    "penalty": penalties,
    "penalty array": lambda world, _: {"penalty": world.chance.choice([0, 0, 2.5], world.shape)},
    "stop_at": lambda world, _: {"stop_at": cells(world, 1, 3, 8)},
    "within": lambda world, _: {"within": world.one_of([1, 2])},
    "within a ring": lambda world, _: {"within": world.one_of([(1, 1), (2, 3)])},
    "snap": lambda world, _: {"snap": world.one_of([1, 3])},
    "closest": lambda *_: {"closest": True},
    "via": lambda world, _: {"via": [world.open_cell() for _ in range(world.one_of([1, 2]))]},
    "order": tour,
    "rounds": rounds,
    "overdraw": lambda world, start: rounds(world, start) | {"overdraw": True},
    "turn_cost": lambda world, _: {"turn_cost": world.one_of([0.5, 5.0])},
    "heading": heading,
    "prefer": lambda *_: {"prefer": "few_turns"},
    "max_cost": lambda world, _: {"max_cost": budget(world)},
    "max_expanded": lambda world, _: {"max_expanded": world.one_of([3, 40, 10**6])},
    "workers": lambda *_: {"workers": 2},
    "several goals": lambda *_: {"goals": "list"},
    "goal mask": lambda *_: {"goals": "mask"},
    "goal geometry": lambda *_: {"goals": "geometry"},
    "goal function": lambda *_: {"goals": "function"},
    **{name: named(name) for name in ALGORITHMS},
}


def draw_goals(world, form):
    """Some cells, and the argument that gives them in this form."""
    if form is None:
        goal = world.open_cell() if world.chance.random() < 0.8 else world.any_cell()
        return [goal], goal
    goals = list(dict.fromkeys(cells(world, 2, 3, 20)))
    if form == "geometry":
        return goals, Shape(world, goals)
    mask = np.zeros(world.shape, bool)
    mask[tuple(np.transpose(goals))[::-1]] = True
    return goals, {"list": goals, "mask": mask, "function": lambda *cell: mask[cell[::-1]]}[form]
