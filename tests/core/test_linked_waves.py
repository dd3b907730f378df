"""Routes by the wavefront on maps with links."""

import math
from itertools import pairwise

import numpy as np
import pytest

import waygrid as wg
from oracle import Oracle
from waygrid import generate
from waygrid._planning.query import read_query

from .test_wavefront import RULES, far_pair, searches

# In straight steps. A wave gives up at some in the last two lists.
PRICES = [[1], [3], [1, 1.3, 7.7, 90], [0, 0.5, 2], [2, 600, 1e12]]


def building(rule, chance):
    """Floors of noise, one below another. Most links are upright stairs."""
    width, pitch, floors = chance.integers((2, 3, 2), (30, 20, 4)).tolist()
    is_open = chance.random((pitch * floors, width)) > chance.choice([0, 0.1, 0.25, 0.4])
    is_open[pitch - 1 :: pitch], is_open[0, 0] = False, True
    cost, prices = chance.choice([1, 0.1, 3.7]), PRICES[chance.integers(len(PRICES))]
    grid = wg.Grid.from_costs(np.where(is_open, cost, wg.WALL), moves=rule)
    odd_share = chance.choice([0, 0, 0.2, 1])
    for x, y in chance.integers((width, grid.height), size=(chance.choice([3, 9, 40]), 2)).tolist():
        reach = chance.choice([1, 30])
        shift = chance.integers(-reach, reach + 1, 2) if chance.random() < odd_share else (0, pitch)
        end = int(x + shift[0]) % width, int(y + shift[1]) % grid.height
        if end != (x, y):
            grid.link((x, y), end, cost * chance.choice(prices), both_ways=chance.random() < 0.7)
    return grid, [tuple(cell) for cell in chance.choice(np.argwhere(is_open.T), 9).tolist()]


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_each_search_agrees_with_the_oracle_or_gives_up(rule):
    chance, by_link = np.random.default_rng(RULES.index(rule)), 0
    for seed in range(300 if rule.count == 4 else 60):
        grid, (start, *picks) = building(rule, chance)
        goals, avoided = picks[: 3 if seed % 7 == 6 else 1], picks[3:] if seed % 3 == 1 else []
        limit = grid[start] * chance.integers(40) if seed % 5 == 2 else math.inf
        terrain, links = grid._editor.terrain, grid.links
        query = read_query(terrain, start, goals, "auto", {"avoid": avoided, "max_cost": limit})
        if query.blocked_end(terrain):
            continue
        oracle = Oracle(grid.costs, rule, links, avoid=set(avoided) - {start})
        cost, _ = oracle.best(start, set(goals)) or (math.inf, 0)
        cost = cost if cost <= limit * (1 + 1e-12) else math.inf
        for search in searches(terrain, query):
            while search.advance(20) is None and not search.has_given_up:
                pass
            if search.result is not None:
                assert search.result.cost == pytest.approx(cost, rel=1e-9)
            if search.result is not None and cost < math.inf:
                path = np.frombuffer(search.result.path, np.int32).reshape(-1, 2)
                cells = list(map(tuple, path.tolist()))
                assert (cells[0], cells[-1] in goals) == (start, True)
                assert oracle.cost_of(cells) == pytest.approx(cost, rel=1e-9)
                by_link += not links.keys().isdisjoint(pairwise(cells))
    assert by_link > 2


@pytest.mark.parametrize("make", [generate.noise, generate.maze])
@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize(("price", "engine"), [(3, "wavefront"), (0, "jps")])
def test_auto_takes_a_wavefront_through_links_that_cost_a_step(make, moves, price, engine):
    grid = make(131, 99, moves=moves)
    start, goal = far_pair(grid)
    walk = grid.route(start, goal).cells
    grid.link(walk[len(walk) // 3], walk[-len(walk) // 3], price)
    route = grid.route(start, goal)
    assert route.algorithm == engine
    assert route.cost == pytest.approx(grid.route(start, goal, algorithm="dijkstra").cost)
    assert route.cost == grid.cost_of(route.cells) < grid.cost_of(walk)
    assert grid.route_many([(start, goal)]) == [route]
