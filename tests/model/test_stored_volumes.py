"""The first pickles of `Grid3D` and its results. They must load and work in every later version.
Never change those files."""

from pathlib import Path

import numpy as np
import pytest

import waygrid as wg

STORED = Path(__file__).parents[1] / "stored" / "pickles-3d"
RULES = {"floors": wg.Moves(8), "flying": wg.Moves(26, "one"), "walking": wg.Walk(8, 1, 1, 2)}
START, GOAL = (0, 0, 1), (4, 3, 2)


def world(moves):
    costs = np.ones((3, 4, 5))
    costs[0] = costs[1, :, 3:] = wg.WALL
    costs[1:, 1, 1] = 5
    grid = wg.Grid3D.from_costs(costs, moves=moves, spacing=(2, 2, 3))
    grid.start, grid.goal = START, GOAL
    grid.link((0, 3, 1), (3, 0, 2), 4, both_ways=False)
    grid.block(START, (1, 0, 1))
    return grid


def test_grids(load):
    for kind, old in load("grids").items():
        new = world(RULES[kind])
        for name in ("moves", "spacing", "start", "goal", "links", "blocks"):
            assert getattr(old, name) == getattr(new, name)
        assert np.array_equal(old.field_from(START).costs, new.field_from(START).costs)


def test_routes(load):
    for kind, old in load("routes").items():
        grid = world(RULES[kind])
        assert (old.cells[0], old.waypoints[-1]) == (START, GOAL)
        assert old.cost == pytest.approx(grid.route(START, GOAL).cost)
        assert old.cost == pytest.approx(grid.cost_of(old.cells))


def test_fields(load):
    for kind, (whole, small) in load("fields").items():
        grid = world(RULES[kind])
        assert np.allclose(whole.costs, grid.field_from(START).costs)
        assert grid.cost_of(whole.route(GOAL).cells) == pytest.approx(whole[GOAL])
        assert set(small.cells()) == set(grid.field_to(GOAL, max_cost=4).cells())
        assert small.next((4, 2, 2)) == GOAL


def test_inflated_grids(load):
    for kind, (fixed, live, source) in load("inflated").items():
        new = source.inflated(1.2, edge="open")
        assert (source.moves, source.spacing) == (RULES[kind], (2, 2, 3))
        assert fixed.costs.tolist() == live.costs.tolist() == new.costs.tolist()
        assert fixed.route((2, 2, 1), START, snap=1).snapped == {(2, 2, 1): (1, 2, 1)}
        source[0, 3, 2] = wg.WALL
        assert (fixed[0, 2, 2], live[0, 2, 2]) == (1, wg.WALL)
