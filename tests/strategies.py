"""Random maps, and the check of a route against the oracle."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle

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


def pick(costs, chance):
    """A cell, which is nearly always open."""
    candidates = np.argwhere(np.isfinite(costs.T))
    if len(candidates) and chance.random() < 0.95:
        return tuple(chance.choice(candidates).tolist())
    return int(chance.integers(costs.shape[1])), int(chance.integers(costs.shape[0]))


def check(route, costs, rule, start, goals, algorithm):
    """The route is legal, priced truly, and as good as its algorithm promises."""
    oracle = Oracle(costs, rule)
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
    if algorithm in ("auto", "astar", "jps", "dijkstra"):
        assert route.cost == pytest.approx(best[0], rel=1e-9, abs=0)
    if algorithm == "bfs" or (algorithm == "auto" and 0 in oracle.costs.values()):
        assert route.steps == best[1]
