"""The kinds of map that are crossed, and a `World`: a random grid of one kind, with its oracle.

Each table is an axis. To cross a new feature with all the others, add a row.
"""

import copy
import math
import pickle
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import numpy as np

import slope_oracle
import waygrid as wg
from oracle import Oracle
from strategies import KNIGHT, LAYOUTS, pick
from waygrid import generate

WALL = wg.WALL
EQUATOR, FLATTENING = 6378137.0, 1 / 298.257223563
DEGREES = (0.5, 0, 10, 0, -0.25, 70)
STRAIGHT = [(0, -1), (0, 1), (-1, 0), (1, 0)]

RULES = {
    "4 moves": lambda _: wg.Moves(4),
    "8 moves": lambda _: wg.Moves(8),
    "other diagonal": lambda pick: wg.Moves(8, diagonal=pick([0.7, 1, 1.5, 2, 3])),
    "16 moves": lambda _: wg.Moves(16),
    "32 moves": lambda _: wg.Moves(32),
    "hexagons": lambda pick: wg.Moves.hex(pick(LAYOUTS)),
    "staggered": lambda pick: wg.Moves.staggered(pick(LAYOUTS), pick([4, 8])),
    "one-way steps": lambda _: wg.Moves.custom({(1, 0): 1, (0, 1): 2, (-1, -1): 1, (-2, 1): 3}),
    "long steps": lambda _: wg.Moves.custom([(3, 1), (-3, 2), (0, -2), (1, 0), (-1, 1), (2, -3)]),
    "a step of 5": lambda _: wg.Moves.custom([*STRAIGHT, (5, 0), (-1, -5)]),
    "jumps": lambda _: wg.Moves.custom(KNIGHT, jump=True),
}
CORNERS = {f"corners={name}": name for name in ("never", "one", "always")}
CHARGES = {f"charge={name}": name for name in ("enter", "mean")}
WRAPS = {"no wrap": "", "wrap=x": "x", "wrap=y": "y", "wrap=xy": "xy"}
# A tiny map wraps onto itself. A large one has several blocks to sweep, and several tiles on disk.
# A huge one has some that touch no edge. The oracle is slow there, so only test_paths.py takes it.
SIZES = {"tiny": (1, 2, 3), "small": (4, 5, 7, 8), "large": (17, 18, 22), "huge": (37, 43)}
# The costs, and the side of a patch of one cost.
GROUNDS = {
    "uniform": ([2], 1),
    "weighted": ([0.25, 1, 1.5, 9], 1),
    "patches": ([1, 1, 1, 40], 5),
    "free cells": ([0, 0, 1, 5], 2),
    "wide range": ([1e-6, 1, 1e6], 2),
}


def specks(world, for_point, for_body):
    return world.chance.random(world.shape) < world.one_of(for_body if world.is_wide else for_point)


def walls_of(world, make, **options):
    return make(*world.shape[::-1], seed=world.one_of(range(1000)), **options).costs == WALL


def floors(world):
    """A whole row and a whole column of wall. If the map has links, some are stairs across them."""
    walls, (height, width) = specks(world, [0, 0.1], [0]), world.shape
    walls[height // 2 : height - 1][:1] = walls[:, width // 2 : width - 1][:, :1] = True
    return walls


# Each gives a mask, with more room if the walker is wide.
WALLS = {
    "few walls": lambda world: specks(world, [0, 0.1, 0.25], [0, 0.03]),
    "noise": lambda world: specks(world, [0.25, 0.3], [0.05]),
    "maze": lambda world: walls_of(world, generate.maze, corridor=3 if world.is_wide else 1),
    "rooms": lambda world: walls_of(world, generate.rooms, room=9 if world.is_wide else 4),
    "floors": floors,
}
PASSAGES = {
    "no passages": (),
    "links": ("link",),
    "blocks": ("block",),
    "one-way blocks": ("ledge",),
    "all passages": ("link", "block", "ledge"),
}
SURFACES = {
    "in cells": None,
    "in metres": wg.Placement((8, 15, 5000, 6, -20, 900), "metres", surface="plane"),  # rotated
    "sheared": wg.Placement((10, 8, 5000, 0, -10, 900), "metres", surface="plane"),
    "in degrees": wg.Placement(DEGREES, crs="EPSG:4326"),
}
SLOPES = {
    "level": None,
    "tobler": {"slope": "tobler"},
    "langmuir": {"slope": "langmuir"},
    "max_grade": {"slope": "flat", "max_grade": 0.21},
    "slope function": {"slope": lambda grade: np.where(grade > 0.3, np.inf, 1 + 9 * grade**2)},
}
BODIES = {
    "point": lambda grid, live: grid,
    "square": lambda grid, live: grid.for_size(2, live=live),
    "disc": lambda grid, live: grid.inflated(0.6, units="cells", live=live),
}
HISTORIES = {
    "new": (),
    "prepared": ("prepare",),
    "edited": ("ask", "edit"),
    "prepared and edited": ("prepare", "ask", "edit"),
    "live": ("follow", "ask", "edit"),
    "pickled": ("pickle",),
    "saved": ("save",),
}

MAP_AXES = {
    "rule": RULES,
    "corners": CORNERS,
    "charge": CHARGES,
    "wrap": WRAPS,
    "size": SIZES,
    "ground": GROUNDS,
    "walls": WALLS,
    "passages": PASSAGES,
    "surface": SURFACES,
    "slope": SLOPES,
    "body": BODIES,
    "history": HISTORIES,
}


def sides_of(oracle, cell):
    """The steps to the cells that share a side with this one."""
    sides = oracle.offsets(cell)[: 6 if oracle.moves.kind == "hex" else 4]
    return [side[0] for side in sides] if oracle.moves.layout else STRAIGHT


class World:
    """`grid` is what the questions are put to. The other attributes are a plain record of the map
    that it was derived from, and are all that the oracle reads."""

    def __init__(self, case, chance, folder):
        self.case, self.chance, self.folder = case, chance, folder
        row = {axis: table[case[axis]] for axis, table in MAP_AXES.items()}
        self.placement, self.slope = row["surface"], row["slope"]
        rule = {name: row[name] for name in ("corners", "charge", "wrap")}
        self.moves = replace(row["rule"](self.one_of), **rule)
        self.palette, side = row["ground"]
        self._passages, self._body = row["passages"], row["body"]
        sides = [self.one_of(row["size"]) for _ in "yx"]
        if self.moves.layout and self.moves.wrap:  # shoved rows wrap only in pairs
            sides = [side + side % 2 for side in sides]
        self.shape = height, width = tuple(sides)
        patches = chance.choice(np.array(self.palette, float), self.shape)
        self.costs = patches.repeat(side, 0).repeat(side, 1)[:height, :width].copy()
        self.is_wide = case["body"] != "point"
        self.costs[row["walls"](self)] = WALL
        self.links, self.blocks, self.heights = {}, set(), None
        if self.slope:
            self.moves = replace(self.moves, charge="mean")
            self.heights = chance.random(self.shape) * 0.3 * self.ground_length((0, 0), (1, 0))
            self.heights[chance.random(self.shape) < 0.02] = np.nan
            self.costs[np.isnan(self.heights)] = WALL
        self._lattice = Oracle(self.costs, self.moves)  # only to tell which cells touch
        self._live_through(row["history"])

    def _live_through(self, history):
        self.is_live, self.has_body = "follow" in history, self._body is not BODIES["point"]
        self._source = self._new_grid()
        for kind in self._passages * (2 + self.costs.size // 60):
            self._add_passage(kind)
        self._add_stairs()
        self._derive()
        for event in history:
            if event == "prepare":
                self.grid.prepare()
            elif event == "ask":  # so that there are tables for the edits to keep up to date
                self.grid.route(self.open_cell(), self.any_cell())
                self.grid.reachable(self.open_cell(), self.any_cell())  # which labels some tiles
            elif event == "edit":
                self.edit()
            elif event == "copy":
                self.grid = self._source = self.grid.copy()
            elif event == "stack":
                self._stack()
            elif event == "pickle":
                self.grid = pickle.loads(pickle.dumps(self.grid))
            elif event == "save":
                self.grid.save(self.folder / "map.waygrid")
                self.grid = wg.load(self.folder / "map.waygrid")

    def _new_grid(self):
        place = {"moves": self.moves, "placement": self.placement}
        if self.slope:
            return wg.Grid.from_elevation(self.heights, friction=self.costs, **self.slope, **place)
        if self.is_live:  # each cost is its own tile id
            return wg.TileMap(self.costs, **place)
        return wg.Grid.from_costs(self.costs, **place)

    def _derive(self):
        grid = self._source
        if isinstance(grid, wg.TileMap):
            grid = grid.grid({cost: cost for cost in [*self.palette, WALL]})
        elif self.is_live and not self.has_body:  # a map with heights has no tiles to follow
            grid, self.has_body = grid.for_size(1, live=True), True
        self.grid = self._body(grid, self.is_live)
        self._note_map()

    def edit(self, passages=True):
        """Change a few cells and passages of the map, or of a large walker's own grid."""
        if not self.is_live:
            self._source, self._body = self.grid, BODIES["point"]
            self.costs, self.blocks = self.costs_for_body, self.blocks_for_body
        for _ in range(3):
            self._edit_cells()
        before = dict(self.links), set(self.blocks)
        if passages and self._passages:
            self._add_passage(self.one_of(self._passages))
        if passages and self.links and self.chance.random() < 0.5:
            self._source.unlink(*(link := self.one_of(sorted(self.links))), both_ways=False)
            del self.links[link]
        if passages and self.blocks and self.chance.random() < 0.5:
            self._source.unblock(*(block := self.one_of(sorted(self.blocks))), both_ways=False)
            self.blocks.remove(block)
        self.passages_changed = before != (self.links, self.blocks)  # in the latest edit
        self._note_map()

    def _edit_cells(self):
        x, y = self.any_cell()
        if self.heights is None or not np.isnan(self.heights[y, x]):
            self._source[x, y] = self.costs[y, x] = self.one_of([*self.palette, WALL])

    def _note_map(self):
        self.costs_for_body, self.blocks_for_body = self._for_body()
        self.edges_by_marks = {}

    def _add_passage(self, kind):
        a, b = self._ends_for(kind)
        if a == b or not self._lattice.on_map(b):
            return
        both_ways = kind == "block" or (kind == "link" and self.chance.random() < 0.5)
        pairs = [(a, b), (b, a)][: 1 + both_ways]
        if kind == "link":
            cost = self.one_of([0, 0.5, 3, 20]) * self.ground_length(a, (1, 0))
            self._source.link(a, b, cost, both_ways)
            self.links |= dict.fromkeys(pairs, cost)
        else:
            self._source.block(a, b, both_ways)
            self.blocks.update(pairs)

    def _ends_for(self, kind):
        plain, a = self._lattice, self.any_cell()
        b = plain.at(a, self.one_of(plain.touching(a)))
        # Among floors, the far links are stairs. One more would spoil the bound that they give.
        if kind == "link" and self.case["walls"] != "floors" and self.chance.random() < 0.8:
            b = self.any_cell()
        return a, b

    def _add_stairs(self):
        """Upright ones join the same place on two floors. On a huge map there may be more than
        the heuristic tells apart."""
        if "link" not in self._passages or self.case["walls"] != "floors":
            return
        pitch, is_upright = np.array(self.shape[::-1]) // 2 + 1, self.one_of([False, True])
        for _ in range(self.one_of([3, 8, 8, self.costs.size])):
            a, floor = self.any_cell(), self.chance.integers(2, size=2)
            b = tuple(((a if is_upright else self.any_cell()) % pitch + floor * pitch).tolist())
            if a != b and self._lattice.on_map(b):
                cost = self.one_of([3, 20]) * self.ground_length(a, (1, 0))
                self._source.link(a, b, cost)
                self.links |= {(a, b): cost, (b, a): cost}

    def _for_body(self):
        """The costs and blocks that the walker meets, found by trying it at each cell."""
        if self._body is BODIES["point"]:
            return self.costs, self.blocks
        plain, costs = Oracle(self.costs, self.moves), self.costs.copy()
        is_square, blocks = self._body is BODIES["square"], set()
        for y, x in np.ndindex(self.shape):
            if is_square:
                under = [plain.at((x, y), step) for step in product((0, 1), repeat=2)]
                fits = len(set(under)) == 4  # and does not wrap round onto itself
                costs[y, x] = max(plain.costs.get(cell, WALL) if fits else WALL for cell in under)
                for a, b in product(under, under):
                    if {(a, b), (b, a)} <= self.blocks and (a[0] == b[0] or a[1] == b[1]):
                        costs[y, x] = WALL
            else:  # a disc of radius 0.6 reaches into the cells that share a side with its own
                beside = [plain.at((x, y), step) for step in sides_of(plain, (x, y))]
                if not plain.costs.keys() >= set(beside):
                    costs[y, x] = WALL
        for (a, b), (dx, dy) in product(self.blocks, product((0, -1), repeat=2)):
            blocks.add((plain.at(a, (dx, dy)), plain.at(b, (dx, dy))))
        on_map = (pair for pair in blocks if all(map(plain.on_map, pair)))
        return costs, {(a, b) for a, b in on_map if min(costs[a[::-1]], costs[b[::-1]]) < WALL}

    def oracle(self, **marks):
        return GroundOracle(self, **marks)

    def another_map(self, costs):
        """A grid of the same rule, and its oracle."""
        return wg.Grid.from_costs(costs, moves=self.moves), Oracle(costs, self.moves)

    def ground_length(self, cell, step):
        """On the plane or, in degrees, at the latitude of the step's middle."""
        if self.placement is None:
            return math.hypot(*step)
        if self.placement.surface == "plane":
            a, b, _, d, e, _ = self.placement.transform
            return math.hypot(a * step[0] + b * step[1], d * step[0] + e * step[1])
        latitude = math.radians(DEGREES[5] + DEGREES[4] * (cell[1] + 0.5 + step[1] / 2))
        squared_eccentricity = FLATTENING * (2 - FLATTENING)
        w = math.sqrt(1 - squared_eccentricity * math.sin(latitude) ** 2)
        east = EQUATOR / w * math.cos(latitude) * math.radians(DEGREES[0] * step[0])
        north = EQUATOR * (1 - squared_eccentricity) / w**3 * math.radians(DEGREES[4] * step[1])
        return math.hypot(east, north)

    def one_of(self, values):
        return values[self.chance.integers(len(values))]

    def open_cell(self):
        """Nearly always."""
        return pick(self.costs_for_body, self.chance)

    def any_cell(self):
        return tuple(self.chance.integers(self.shape[::-1]).tolist())


class Cached:
    """Makes an oracle one of a world's, which lists each cell's edges only once."""

    def __init__(self, world, **marks):
        self.world = world
        links, blocks = dict(world.links), world.blocks_for_body
        super().__init__(world.costs_for_body, world.moves, links, blocks, **marks)
        plain, links_from = self.without_dead_ends(self.dead_ends), defaultdict(dict)
        for link, cost in links.items():
            links_from[link[0]][link] = cost

        @cache
        def edges(cell):
            plain.links = links_from[cell]  # or each cell would go through them all
            return list(Oracle.edges(plain, cell))

        # Working out edges takes most of the time, so oracles with the same marks share them.
        key = frozenset(marks.get("avoid", ())), tuple(self.penalty.items())
        self._edges = world.edges_by_marks.setdefault(key, edges)

    def edges(self, cell):
        return [] if cell in self.dead_ends else self._edges(cell)

    def costs_from(self, starts):
        """The cost to each cell that can be reached from `{cell: starting cost}`."""
        return {cell: cost for cell, cost, _ in self.spread(starts)}

    def reversed(self):
        """An oracle whose steps are these, backwards. A walker may begin on a dead end."""
        into = {cell: [] for cell in self.costs}
        for cell in self.costs:
            for to, price, direction in self._edges(cell):
                into[to].append((cell, price, direction))
        backward = copy.copy(self)
        backward._edges = lambda cell: into.get(cell, [])
        return backward


class GroundOracle(Cached, Oracle):
    """It measures steps on the ground and up slopes."""

    def length_of(self, cell, step, length):
        world = self.world
        if world.placement is not None:
            length *= world.ground_length(cell, step) / math.hypot(*step)
        if world.heights is None:
            return length
        pieces = 1 if self.moves.jump else max(map(abs, step))
        heights = [self.height_at(cell, step, i / pieces) for i in range(pieces + 1)]
        slope = slope_oracle.FORMULAS.get(world.slope["slope"], world.slope["slope"])
        grades = np.array([(b - a) * pieces / length for a, b in pairwise(heights)])
        if not abs(grades).max() <= world.slope.get("max_grade", math.inf):
            return math.inf
        return length * float(slope(grades).mean())

    def height_at(self, cell, step, share):
        """Bilinear interpolation, among the centres that have a height."""
        u, v = (round(d * share, 12) for d in step)
        total = weights = 0
        for dx, dy in product({math.floor(u), math.ceil(u)}, {math.floor(v), math.ceil(v)}):
            x, y = self.at(cell, (dx, dy))
            if not math.isnan(height := self.world.heights[y, x]):
                weight = (1 - abs(u - dx)) * (1 - abs(v - dy))
                total, weights = total + weight * height, weights + weight
        return total / weights
