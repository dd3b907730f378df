"""Random maps, and the check of a route against the oracle."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import strategies as st

import waygrid as wg
from oracle import STEPS, Oracle

CORNERS = ["never", "one", "always"]
RULES = [wg.Moves(4), *(wg.Moves(8, corners) for corners in CORNERS)]

UNIFORM = [[1], [1], [0.1], [7], [0]]
FREE = [[0, 1], [0, 0, 1, 5], [0, 0.1, 0.2, 0.3]]
MIXED = [*FREE, [1, 1, 1, 5], [0.25, 1, 1.7, 9], [1, 2, 3], [1e-6, 1, 1e6]]


def moves(diagonals=(2**0.5, 1, 1.5, 2, 0.7, 3)):
    return st.sampled_from(RULES) | st.builds(
        wg.Moves, st.just(8), st.sampled_from(CORNERS), st.sampled_from(diagonals)
    )


def jump_moves():
    return moves((1, 1.01, 1.5, 1.99, 2))


# Bit scans go wrong near multiples of 64, along either axis.
_SHORT = st.integers(1, 14)
_LONG = st.sampled_from([62, 63, 64, 65, 66, 127, 128, 129])
shapes = st.tuples(_SHORT, _SHORT) | st.tuples(_SHORT, _LONG) | st.tuples(_LONG, _SHORT)


@st.composite
def maps(draw, palettes=UNIFORM + MIXED, shapes=shapes):
    """An array of costs, and a generator with which to pick cells of it."""
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    costs = chance.choice(np.array(draw(st.sampled_from(palettes)), float), draw(shapes))
    costs[chance.random(costs.shape) < draw(st.sampled_from([0, 0.02, 0.1, 0.25, 0.4]))] = wg.WALL
    return costs, chance


LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
KNIGHT = [(dx, dy) for dx in (-2, -1, 1, 2) for dy in (-2, -1, 1, 2) if abs(dx) != abs(dy)]
SIXTEEN = [*STEPS, *KNIGHT]
THIRTY_TWO = [(dx, dy) for dx in range(-3, 4) for dy in range(-3, 4) if math.gcd(dx, dy) == 1]
_OFFSETS = st.tuples(st.integers(-3, 3), st.integers(-3, 3)).filter(any)
_CUSTOM = (
    st.sampled_from([KNIGHT, SIXTEEN, THIRTY_TWO, [(1, 0), (0, 1)]])
    | st.lists(_OFFSETS, min_size=1, max_size=9)
    | st.dictionaries(_OFFSETS, st.sampled_from([0.5, 1, 3]), min_size=3, max_size=9)
)
any_moves = st.builds(
    replace,
    moves()
    | st.builds(wg.Moves.hex, st.sampled_from(LAYOUTS))
    | st.builds(
        wg.Moves.staggered,
        st.sampled_from(LAYOUTS),
        st.sampled_from([4, 8]),
        st.sampled_from(CORNERS),
    )
    | st.builds(wg.Moves.custom, _CUSTOM, corners=st.sampled_from(CORNERS))
    | st.builds(wg.Moves.custom, _CUSTOM, jump=st.just(True)),
    charge=st.sampled_from(["enter", "mean"]),
    wrap=st.sampled_from(["", "", "x", "y", "xy"]),
)


class Scene:
    """A grid with any rule, links and blocks, and a plain record of the same."""

    def __init__(self, costs, chance, rule):
        if rule.layout and rule.wrap:
            costs = np.pad(costs, [(0, side % 2) for side in costs.shape], mode="edge")
        self.costs, self.chance, self.rule = costs, chance, rule
        self.grid = wg.Grid.from_costs(costs, moves=rule)
        self.links, self.blocks = {}, set()
        for _ in range(chance.choice([0, 0, 1, 4, 20])):
            self.edit_passage()

    def __repr__(self):
        return f"Scene({self.costs.tolist()}, {self.rule}, {self.links}, {self.blocks})"

    def oracle(self, avoid=()):
        return Oracle(self.costs, self.rule, self.links, self.blocks, avoid)

    def pick(self):
        return pick(self.costs, self.chance)

    def anywhere(self):
        return tuple(self.chance.integers(self.costs.shape[::-1]).tolist())

    def edit(self):
        if self.chance.random() < 0.3:
            self.edit_passage()
        else:
            cell, cost = self.anywhere(), self.chance.choice([0, 1, 1, 5, wg.WALL, wg.WALL])
            self.grid[cell] = self.costs[cell[::-1]] = cost

    def edit_passage(self):
        chance, a, oracle = self.chance, self.anywhere(), self.oracle()
        kind = chance.choice(["link", "block", "block", "unlink", "unblock"])
        steps = [*oracle.touching(a), *(step for step, _, _ in oracle.offsets(a))]
        b = oracle.at(a, steps[chance.integers(len(steps))])
        old = sorted({"unlink": self.links, "unblock": self.blocks}.get(kind, ()))
        if old:
            a, b = old[chance.integers(len(old))]
        elif kind == "link" and chance.random() < 0.8:
            b = self.anywhere()
        if a == b or not oracle.on_map(b):
            return
        both_ways, cost = bool(chance.integers(2)), float(chance.choice([0, 0.5, 3, 20]))
        getattr(self.grid, kind)(a, b, *[cost] * (kind == "link"), both_ways=both_ways)
        for pair in [(a, b), (b, a)][: 1 + both_ways]:
            if kind == "link":
                self.links[pair] = cost
            elif kind == "block":
                self.blocks.add(pair)
            elif kind == "unlink":
                self.links.pop(pair, None)
            else:
                self.blocks.discard(pair)

    def check(self, route, start, goals, algorithm="auto"):
        passages = {"links": self.links, "blocks": self.blocks}
        check(route, self.costs, self.rule, start, goals, algorithm, **passages)


SMALL = st.tuples(st.integers(1, 10), st.integers(1, 10))


def scenes(palettes=UNIFORM + MIXED, shapes=SMALL, rules=any_moves):
    return st.builds(lambda drawn, rule: Scene(*drawn, rule), maps(palettes, shapes), rules)


def pick(costs, chance):
    """A cell, which is nearly always open."""
    candidates = np.argwhere(np.isfinite(costs.T))
    if len(candidates) and chance.random() < 0.95:
        return tuple(chance.choice(candidates).tolist())
    return int(chance.integers(costs.shape[1])), int(chance.integers(costs.shape[0]))


def check(route, costs, rule, start, goals, algorithm, **passages):
    """The route is legal, priced truly, and as good as its algorithm promises."""
    oracle = Oracle(costs, rule, **passages)
    best = oracle.best(start, goals, count_costs=algorithm != "bfs")
    if best is None:
        expected = wg.Status.UNREACHABLE
        if not any(goal in oracle.costs for goal in goals):
            expected = wg.Status.GOAL_BLOCKED
        if start not in oracle.costs:
            expected = wg.Status.START_BLOCKED
        assert (route.status, route.cells, route.cost) == (expected, [], math.inf)
        return

    cells = route.cells
    assert route.status is wg.Status.FOUND
    assert cells[0] == start
    assert cells[-1] in goals
    assert len(set(cells)) == len(cells) == route.steps + 1
    assert route.cost == pytest.approx(oracle.cost_of(cells), rel=1e-12, abs=0)
    if algorithm in ("auto", "astar", "jps", "jpsw", "dijkstra"):
        assert route.cost == pytest.approx(best[0], rel=1e-9, abs=0)
    if algorithm == "bfs" or (algorithm == "auto" and 0 in oracle.costs.values()):
        assert route.steps == best[1]
