"""The kinds of volume that are crossed, and a `VolumeWorld`: a random `Grid3D` with its oracle.

A value that maps.py has too means the same here, and is refused with the same others.
"""

import math
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

import waygrid as wg
from volume_oracle import FLIGHTS, oracle_class

from . import maps
from .maps import BODIES, WALL, Cached, World, sides_of


def walker(count):
    def draw(pick):
        return wg.Walk(count, pick([1, 2, 2, 3]), pick([0, 1, 1, 2, 99]), pick([0, 1, 3, 3, 99]))

    return draw


FLYING = {f"flying {count}": lambda _, count=count: wg.Moves(count) for count in (6, 18, 26)}
WALKING = {f"walking {count}": walker(count) for count in (4, 8)}
# The sides to choose from, along z, y and x. A large volume has several cubes to sweep, and a
# huge one has some that touch no face. The oracle is slow there, so only deep tests take it.
SIZES = {
    "tiny": [(1, 2, 3)] * 3,
    "small": [(3, 4, 5)] * 3,
    "one cell deep": [(5, 9), (1,), (7, 18)],
    "large": [(4, 9), (9, 10), (9, 17)],
    "huge": [(3, 10, 17, 18), (17, 18), (17, 19, 35)],
}
SPACINGS = {
    "spacing=1": lambda pick: (1, 1, 1),
    "cubes": lambda pick: (pick([0.3, 2, 1e9]),) * 3,
    "tall voxels": lambda pick: (1, 1, pick([0.25, 3])),
    "unequal spacing": lambda pick: pick([(0.5, 1, 2), (3, 1.1, 1), (1, 2, 1)]),
    "extreme spacing": lambda pick: pick([(1e-4, 1, 1e4), (1e4, 1e-4, 1), (1, 1e4, 1e-4)]),
}


def specks(world, shares):
    return world.chance.random(world.shape) < world.one_of(shares)


def caves(world):
    noise = world.chance.random(world.shape)
    for axis in range(3):
        noise = noise + np.roll(noise, 1, axis)
    return noise < np.quantile(noise, 0.35)


def hills(world):
    depth, height, width = world.shape
    slopes = world.chance.integers(-1, 2, (2, max(height, width))).cumsum(axis=1)
    ground = np.clip(depth // 3 + slopes[0, :height, None] + slopes[1, :width], 1, depth)
    return (np.arange(depth)[:, None, None] < ground) ^ specks(world, [0, 0.06])


def storeys(world):
    """Slabs with holes in them. Under a flat rule, those are floors that are nearly all wall."""
    walls = specks(world, [0, 0.1])
    slabs = walls[:: world.one_of([3, 4])]
    slabs[...] = world.chance.random(slabs.shape) < 0.85
    return walls


WALLS = {
    "few walls": lambda world: specks(world, [0, 0.02, 0.1]),
    "noise": lambda world: specks(world, [0.25, 0.4]),
    "caves": caves,
    "hills": hills,
    "storeys": storeys,
}
HISTORIES = {
    name: maps.HISTORIES[name] for name in ("new", "edited", "live", "pickled", "saved")
} | {
    "copied and edited": ("ask", "copy", "edit"),
    "stacked": ("stack",),
}

VOLUME_AXES = {
    "dimensions": {"Grid3D": None},
    "rule": maps.RULES | FLYING | WALKING,
    **{axis: maps.MAP_AXES[axis] for axis in ("corners", "charge", "wrap", "ground")},
    "size": SIZES,
    "walls": WALLS,
    "passages": maps.PASSAGES,
    "spacing": SPACINGS,
    "body": {name: BODIES[name] for name in ("point", "disc")},
    "history": HISTORIES,
}


class VolumeWorld(World):
    placement = slope = heights = None

    def __init__(self, case, chance, folder):
        self.case, self.chance, self.folder = case, chance, folder
        row = {axis: table[case[axis]] for axis, table in VOLUME_AXES.items()}
        self.moves, self.spacing = row["rule"](self.one_of), row["spacing"](self.one_of)
        if self.moves.kind != "walking":
            self.moves = replace(self.moves, **{n: row[n] for n in ("corners", "charge", "wrap")})
        self.palette, side = row["ground"]
        self._passages, self._body = row["passages"], row["body"]
        depth, *sides = map(self.one_of, row["size"])
        if self.moves.layout and self.moves.wrap:  # shoved rows wrap only in pairs
            sides = [side + side % 2 for side in sides]
        self.shape = depth, *sides
        patches = chance.choice(np.array(self.palette, float), self.shape)
        self.costs = patches[np.ix_(*(np.arange(size) // side for size in self.shape))]
        walls = row["walls"](self)
        self.costs[walls & specks(self, [1 if case["body"] == "point" else 0.1])] = WALL
        if self.moves.kind == "walking":
            self.costs[0][chance.random(sides) < 0.95] = WALL
        self.links, self.blocks = {}, set()
        self._lattice = oracle_class(self.moves)(self.costs, self.moves)
        self._live_through(row["history"])

    def _new_grid(self):
        return wg.Grid3D.from_costs(self.costs, moves=self.moves, spacing=self.spacing)

    def _derive(self):
        """Only `inflated` makes a live volume, and a radius of 0 changes no voxel."""
        grid = self._source
        if self.is_live and not self.has_body:
            grid, self.has_body = grid.inflated(0, live=True), True
        self.grid = self._body(grid, self.is_live)
        self._note_map()

    def _for_body(self):
        """A ball of radius 0.6 reaches into the voxels that share a face with its own, and a disc
        into those of its floor."""
        if self._body is BODIES["point"]:
            return self.costs, self.blocks
        plain, costs = oracle_class(self.moves)(self.costs, self.moves), self.costs.copy()
        for cell in plain.costs:
            steps = FLIGHTS[6] if self.moves.kind == "flying" else sides_of(plain, cell)
            if any(plain.at(cell, step) not in plain.costs for step in steps):
                costs[cell[::-1]] = WALL
        return costs, self.blocks

    def _ends_for(self, kind):
        """A walker's are where it can stand, and a block often bars one of its steps."""
        plain, a = self._lattice, self._cell_among(self._lattice.costs)
        if kind == "link" and self.chance.random() < 0.8:
            return a, self._cell_among(plain.costs)
        if (steps := sorted(plain.neighbors(a))) and self.chance.random() < 0.7:
            return a, self.one_of(steps)
        return a, plain.at(a, self.one_of(plain.touching(a)))

    def _add_stairs(self):
        """From each floor to the next, or nearly all routes would stay on one."""
        if "link" not in self._passages or self.moves.kind in ("flying", "walking"):
            return
        is_upright, stairs = self.one_of([False, True]), {}
        for z, _ in product(range(self.shape[0] - 1), range(self.one_of([1, 2, 5]))):
            a, b = self.any_cell()[:2], self.any_cell()[:2]
            cost = self.one_of([0, 3, 20]) * self.spacing[0]
            stairs[(*a, z), (*(a if is_upright else b), z + 1)] = cost
        self._source.link_many(list(stairs), list(stairs.values()))
        self.links |= stairs | {(b, a): cost for (a, b), cost in stairs.items()}

    def _edit_cells(self):
        """One cell, a box with or without gaps, or a mask."""
        cell, kind, chance = self.any_cell(), self.one_of(["cell", "slice", "mask"]), self.chance
        key = cell
        if kind == "slice":
            key = tuple(
                self.one_of([at, slice(at, at + 2), slice(at, None, 3), slice(at, None, -4)])
                for at in cell
            )
        elif kind == "mask":
            key = chance.random(self.shape) < self.one_of([3 / self.costs.size, 0.05])
        place = key if kind == "mask" else key[::-1]
        shape = self.one_of([(), self.costs[place].shape])
        self._source[key] = self.costs[place] = chance.choice([*self.palette, WALL], shape)
        assert np.array_equal(self._source[key], self.costs[place])
        assert np.array_equal(self._source.costs, self.costs)

    def _stack(self):
        """Take the floors apart and put them together again, which loses only the stairs."""
        grid = wg.Grid3D.from_floors(map(self.grid.floor, range(self.grid.depth)))
        stairs = {(a, b): cost for (a, b), cost in self.links.items() if a[2] != b[2]}
        grid.link_many(stairs.keys(), stairs.values(), both_ways=False)
        assert (grid.links, grid.blocks) == (self.links, self.blocks)
        self.grid = grid

    def oracle(self, **marks):
        return cached(oracle_class(self.moves))(self, spacing=self.spacing, **marks)

    def another_map(self, costs):
        rule = {"moves": self.moves, "spacing": self.spacing}
        return wg.Grid3D.from_costs(costs, **rule), oracle_class(self.moves)(costs, **rule)

    def ground_length(self, cell, step):
        return math.hypot(*np.multiply(step, self.spacing[:2]))

    def open_cell(self):
        return self._cell_among(self.oracle().costs)

    def _cell_among(self, cells):
        """Nearly always."""
        is_among = cells and self.chance.random() < 0.95
        return self.one_of(list(cells)) if is_among else self.any_cell()


@cache
def cached(kind):
    return type(kind.__name__, (Cached, kind), {})
