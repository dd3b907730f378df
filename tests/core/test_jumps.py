"""Jump point search on maps with long runs and many ties, where it prunes the most."""

import numpy as np
import pytest

import waygrid as wg
from oracle import Oracle
from strategies import pick
from waygrid._core.search.inspection import fast_paths
from waygrid._core.search.run import Run
from waygrid._planning.query import read_query

RULES = [
    wg.Moves(4),
    *(wg.Moves(8, corners) for corners in ("never", "one", "always")),
    *(wg.Moves(8, "never", diagonal) for diagonal in (1, 1.5, 2)),
]


def town(chance, width=83, height=71):
    """Open ground with blocks, thin walls and single walls."""
    costs = np.ones((height, width))
    for _ in range(chance.integers(5, 90)):
        (y, x), (rows, columns) = chance.integers(costs.shape), chance.choice([1, 1, 2, 5, 17], 2)
        costs[y : y + rows, x : x + columns] = wg.WALL
    return costs


def finished(grid, start, goal, **options):
    terrain = grid._editor.terrain
    run = Run(terrain, read_query(terrain, start, goal, "jps", options))
    return run.finish(terrain), fast_paths(run)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_pruned_jumps_find_the_cheapest_route(rule):
    chance = np.random.default_rng(0)
    for _ in range(4):
        costs = town(chance)
        grid, start = wg.Grid.from_costs(costs, moves=rule), pick(costs, chance)
        for avoid in set(), {pick(costs, chance) for _ in range(25)} - {start}:
            reached = Oracle(costs, rule, avoid=avoid).spread({start: 0.0})
            best = {cell: cost for cell, cost, _ in reached}
            for count in [1] * 40 + [3, 20] * 5:
                goals = [pick(costs, chance) for _ in range(count)]
                route = grid.route(start, goals, algorithm="jps", avoid=avoid)
                cost = min(best.get(goal, wg.WALL) for goal in goals)
                assert route.cost == pytest.approx(cost, rel=1e-9)
                assert not route or grid.cost_of(route.array) == pytest.approx(cost)
                assert avoid.isdisjoint(route.cells)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_the_loop_for_plain_jumps_is_the_one_that_is_traced(rule):
    chance = np.random.default_rng(1)
    costs = town(chance)
    grid = wg.Grid.from_costs(costs, moves=rule)
    for _ in range(10):
        ends = pick(costs, chance), pick(costs, chance)
        result, used = finished(grid, *ends)
        search = grid.search(*ends, algorithm="jps")
        assert "plain jumps" in used
        assert len(list(search)) == result.expanded
        assert search.route._result.path == result.path
    assert "plain jumps" not in finished(grid, ends[0], [(0, 0), (1, 1)])[1]


def test_a_jump_to_the_only_goal_ends_an_expansion():
    grid = wg.Grid.from_costs(np.ones((99, 99)), moves=8)
    assert list(next(iter(grid.search((50, 50), (55, 50), algorithm="jps"))).added) == [(55, 50)]


@pytest.mark.parametrize("moves", [4, 8])
def test_a_long_search_gives_each_cell_a_slot(moves):
    costs = np.where(np.random.default_rng(0).random((901, 803)) < 0.35, wg.WALL, 1)
    costs[:9, :9] = costs[-9:, -9:] = costs[-9:, :9] = 1
    grid = wg.Grid.from_costs(costs, moves=moves)
    field = grid.field_from((0, 0))
    for goal, is_long in ((0, 900), True), ((8, 8), False), ((802, 900), True):
        result, used = finished(grid, (0, 0), goal)
        assert result.cost == pytest.approx(field[goal], rel=1e-9)
        assert ("a slot for each cell" in used) == is_long
