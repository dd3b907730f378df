"""Chokepoints, against walling each cell in turn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import any_moves, moves, scenes

SHAPES = st.tuples(st.integers(1, 6), st.integers(2, 7))


def by_trial(scene, start, goal):
    mask = np.zeros(scene.costs.shape, bool)
    if scene.oracle().best(start, [goal]) is not None:
        for y, x in np.argwhere(scene.costs < wg.WALL).tolist():
            if (x, y) not in (start, goal):
                mask[y, x] = scene.oracle(avoid=[(x, y)]).best(start, [goal]) is None
    return mask


@settings(max_examples=300)
@given(scenes([[1], [0, 1, 5]], SHAPES, any_moves | moves() | st.just(wg.Moves(16))))
def test_chokepoints_are_the_cells_that_cut_the_way(scene):
    for _ in range(2):
        start, goal = scene.pick(), scene.pick()
        assert np.array_equal(scene.grid.chokepoints(start, goal), by_trial(scene, start, goal))
        scene.edit()


@settings(max_examples=300)
@given(scenes([[1], [0, 1, 5]], SHAPES, any_moves | moves() | st.just(wg.Moves(16))))
def test_under_the_common_options(scene):
    grid, chance, start, goal = scene.grid, scene.chance, scene.pick(), scene.pick()
    avoid = [scene.anywhere() for _ in range(chance.integers(3))]
    options = {
        "stop_at": [scene.anywhere() for _ in range(chance.integers(3))],
        "penalty": {scene.anywhere(): 2 for _ in range(chance.integers(3))},
    }
    route = grid.route(start, goal, avoid=avoid, **options)
    if route and chance.random() < 0.7:
        options["max_cost"] = max(route.cost + chance.choice([-0.3, 0, 0.7, 3.1]), 0)
    expected = np.zeros(scene.costs.shape, bool)
    if grid.route(start, goal, avoid=avoid, **options):
        for y, x in np.argwhere(scene.costs < wg.WALL).tolist():
            if (x, y) not in (start, goal):
                expected[y, x] = not grid.route(start, goal, avoid=[*avoid, (x, y)], **options)
    assert np.array_equal(grid.chokepoints(start, goal, avoid=avoid, **options), expected)


def test_a_wall_beside_a_diagonal_step_cuts_it():
    rule = wg.Moves.custom([(1, 1)])
    mask = wg.Grid.from_text("..\n..", moves=rule).chokepoints((0, 0), (1, 1))
    assert mask.tolist() == [[False, True], [True, False]]


def rugged(random, size, moves):
    """Heights on which many steps are too steep, one way or both, among walls and links."""
    slope, max_grade = [
        ("tobler", None),
        ("flat", 0.45),
        (lambda grade: np.where(grade > 0.25, np.inf, 1), None),
        (lambda grade: np.where(abs(grade) < 0.2, np.inf, 1), None),
    ][random.integers(4)]
    heights = random.random((size, size + 3))
    heights[random.random(heights.shape) < random.choice([0.05, 0.25])] = np.nan
    grid = wg.Grid.from_elevation(heights, slope=slope, max_grade=max_grade, moves=moves)
    cells = [(x, y) for y, x in random.permutation(np.argwhere(grid.costs < wg.WALL)).tolist()]
    if random.random() < 0.3:
        grid.link(cells[0], cells[1], 1, both_ways=False)
    return grid, cells


@pytest.mark.parametrize("corners", ["never", "one", "always"])
@pytest.mark.parametrize("steps", [8, 16, [(1, 1), (-1, 1), (3, -1), (-2, -1), (0, -1)]])
def test_with_heights(steps, corners):
    random, count = np.random.default_rng(len(corners)), 0
    for wrap in ["", "", "x", "xy"] * 4:
        make = wg.Moves if isinstance(steps, int) else wg.Moves.custom
        grid, cells = rugged(random, 10, make(steps, corners=corners, wrap=wrap))
        start = cells[-1]
        goal = grid.field_from(start).cells()[-1]
        others = set(cells) - {start, goal}
        expected = {cell for cell in others if not grid.route(start, goal, avoid=[cell])}
        found = np.argwhere(grid.chokepoints(start, goal)).tolist()
        assert {(x, y) for y, x in found} == expected
        count += len(expected)
    assert count


def test_a_wall_beside_a_ridge_cuts_the_way_along_it():
    """Only the diagonal is level, and each step along it passes two corners."""
    grid = wg.Grid.from_elevation(np.eye(300) * 50, slope="flat", max_grade=0.1)
    y, x = np.indices((300, 300))
    expected = abs(x - y) <= 1
    expected[0, 0] = expected[-1, -1] = False
    assert np.array_equal(grid.chokepoints((0, 0), (299, 299)), expected)


def test_a_long_maze():
    grid = wg.generate.maze(301, 301, moves=8)
    start, goal = map(tuple, np.argwhere(grid.costs.T < wg.WALL)[[0, -1]].tolist())
    cells = {(x, y) for y, x in np.argwhere(grid.chokepoints(start, goal)).tolist()}
    assert cells == set(grid.route(start, goal).cells[1:-1])


def test_an_end_off_the_map_is_refused():
    with pytest.raises(wg.WaygridError, match="goal"):
        wg.Grid.from_text("..").chokepoints((0, 0), (2, 0))
