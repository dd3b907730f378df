"""Sweeps with a table of steps. Their costs must be the iterator's to the last bit, as routes are
read off them and repairs compare them."""

import math
import tracemalloc
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import settings

import waygrid as wg
from strategies import CORNERS, KNIGHT, LAYOUTS, Scene
from waygrid._core.sweep.sweep import Progress, Sweep
from waygrid._map.move_tables import MAX_SWEPT_REACH
from waygrid._planning import sweeps
from waygrid._planning.algorithms import choose_for_field
from waygrid._planning.query import read_query
from waygrid._planning.tree import field_query

SEEDS = settings().max_examples // 3 + 12
SHAPES = [(37, 51), (50, 34), (33, 49), (16, 32), (3, 70), (66, 2)]
PALETTES = [[1], [0.7], [0], [0, 1, 5], [1, 1, 1, 1, 1, 1, 1, 3], [0.25, 1.1, 1.7, 9]]
OFFSETS = [s for s in product(range(-MAX_SWEPT_REACH, MAX_SWEPT_REACH + 1), repeat=2) if any(s)]


def one_of(chance, choices):
    return choices[chance.integers(len(choices))]


def some_table(chance):
    corners, steps = one_of(chance, CORNERS), chance.permutation(OFFSETS).tolist()
    steps = [tuple(step) for step in steps[: one_of(chance, [5, 12, 64])]]
    rules = [
        wg.Moves(16, corners),
        wg.Moves(32, corners),
        wg.Moves.custom(steps, corners=corners),
        wg.Moves.custom({step: one_of(chance, [0.5, 1, 3]) for step in steps}, corners=corners),
        wg.Moves.custom(one_of(chance, [steps, KNIGHT]), jump=True),
    ]
    rules.append(replace(rules[0], count=19, steps=(*rules[0].steps, *rules[0].steps[3:6])))
    return varied(one_of(chance, rules), chance)


def varied(rule, chance):
    wrap = one_of(chance, ["", "", "x", "y", "xy"])
    return replace(rule, charge=one_of(chance, ["enter", "mean"]), wrap=wrap)


def some_costs(chance):
    costs = chance.choice(np.array(one_of(chance, PALETTES), float), one_of(chance, SHAPES))
    costs[chance.random(costs.shape) < one_of(chance, [0, 0.002, 0.05, 0.2])] = wg.WALL
    return costs


def some_marks(grid, chance):
    def few():
        cells = chance.integers((grid.width, grid.height), size=(one_of(chance, [0, 0, 2, 30]), 2))
        return [(x, y) for x, y in cells.tolist()]

    return {"avoid": few(), "stop_at": few(), "penalty": dict.fromkeys(few(), 2.3)}


def check_against_dijkstra(harness, grid, chance):
    """Sweeps that are asked for by name never hand over, so the costs are theirs."""
    terrain = grid._editor.terrain
    source = tuple(one_of(chance, np.argwhere(grid.costs.T < wg.WALL)).tolist())
    read = read_query(terrain, source, source, "auto", some_marks(grid, chance))
    for backward in False, True:
        expected = np.full(terrain.size, np.inf)
        harness.plain_dijkstra(terrain, read.overlay, read.start, backward, expected)
        query = type(read)(read.start, field_query(terrain, 0).goals, "sweep")
        query.backward, query.overlay = backward, read.overlay
        sweep = Sweep(terrain, query)
        assert sweeps.finish(sweep, terrain, one_of(chance, [1, 1, 3]))
        np.testing.assert_array_equal(np.frombuffer(sweep.keep_costs()), expected)
        del sweep  # so that the next one gets its workspace


@pytest.fixture(autouse=True)
def threads_at_once(monkeypatch):
    monkeypatch.setattr(sweeps, "VISITS_PER_SLICE", 2)


@pytest.mark.parametrize("seed", range(2 * SEEDS))
def test_any_table_gives_the_costs_of_the_iterator(harness, seed):
    chance = np.random.default_rng(seed)
    scene = Scene(some_costs(chance), chance, some_table(chance))
    check_against_dijkstra(harness, scene.grid, chance)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_many_blocks_and_short_links(harness, seed):
    chance = np.random.default_rng(seed)
    plain = [
        wg.Moves(4),
        wg.Moves(8, one_of(chance, CORNERS)),
        wg.Moves.hex(one_of(chance, LAYOUTS)),
    ]
    rule = some_table(chance) if seed % 2 else varied(one_of(chance, plain), chance)
    grid = wg.Grid.from_costs(some_costs(chance), moves=replace(rule, wrap=""))
    for x, y in chance.integers((grid.width, grid.height), size=(150, 2)).tolist():
        is_block = chance.random() < 0.7
        near = grid.neighbors((x, y)) if is_block else [(x + 2, y + 1), (x - 1, y), (x, y + 3)]
        other = one_of(chance, near or [(x, y)])
        if other != (x, y) and 0 <= other[0] < grid.width and other[1] < grid.height:
            both_ways = bool(chance.integers(2))
            if is_block:
                grid.block((x, y), other, both_ways=both_ways)
            else:
                grid.link((x, y), other, one_of(chance, [0.1, 50]), both_ways=both_ways)
    check_against_dijkstra(harness, grid, chance)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_slopes_and_rows_of_a_globe(harness, seed):
    chance = np.random.default_rng(seed)
    costs = some_costs(chance)
    rule = some_table(chance) if seed % 4 else varied(wg.Moves(one_of(chance, [4, 8])), chance)
    globe = wg.Placement((1e-4, 0, 10, 0, -1e-4, 70), "degrees", surface="ellipsoid")
    slope = one_of(chance, [None, "tobler", "langmuir", "flat", lambda grade: 1 + grade**2])
    if slope is None:
        grid = wg.Grid.from_costs(costs, moves=rule, placement=globe)
    else:
        heights = np.where(costs < wg.WALL, 3 * chance.random(costs.shape), np.nan)
        place = one_of(chance, [{"cell_size": 5}, {"placement": globe}])
        limit = one_of(chance, [None, 0.4])
        grid = wg.Grid.from_elevation(
            heights, slope=slope, max_grade=limit, friction=costs, moves=rule, **place
        )
    check_against_dijkstra(harness, grid, chance)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_routes_are_legal_and_cheapest(seed):
    chance = np.random.default_rng(seed)
    scene = Scene(some_costs(chance)[:20, :35].copy(), chance, some_table(chance))
    start, goals = scene.pick(), [scene.pick() for _ in range(one_of(chance, [1, 3]))]
    route = scene.grid.route(start, goals, algorithm="sweep")
    scene.check(route, start, goals)
    assert not route or route.algorithm == "sweep"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_long_routes_across_stripes(seed):
    """Whole rows and columns are dear, so the heuristic's bounds for those are nearly tight."""
    chance = np.random.default_rng(seed)
    rows, columns = (chance.choice([0.1, 3, 9], 20).repeat(chance.integers(1, 9, 20)) for _ in "yx")
    grid = wg.Grid.from_costs(np.maximum.outer(rows, columns), moves=some_table(chance))
    start = tuple(chance.integers(8, size=2).tolist())
    costs = grid.field_from(start).costs
    for x, y in chance.integers((grid.width, grid.height), size=(4, 2)).tolist():
        for algorithm in "sweep", "astar":
            route = grid.route(start, (x, y), algorithm=algorithm)
            assert route.cost == pytest.approx(costs[y, x], rel=1e-9)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_a_repaired_field_equals_a_new_one(seed):
    chance = np.random.default_rng(seed)
    grid = wg.Grid.from_costs(1 + chance.random((45, 53)), moves=some_table(chance))
    make = one_of(chance, [grid.field_from, grid.field_to])
    field = make((20, 20))
    for x, y in chance.integers((53, 45), size=(25, 2)).tolist():
        grid[x, y] = one_of(chance, [0.2, 7, wg.WALL])
        field = field.updated(grid)
        np.testing.assert_array_equal(field.costs, make((20, 20)).costs)


@pytest.mark.parametrize("moves", [16, 32])
def test_auto_sweeps_fields_and_long_routes(moves):
    grid = wg.Grid.from_costs(1 + np.random.default_rng(0).random((90, 101)), moves=moves)
    terrain = grid._editor.terrain
    assert choose_for_field(terrain, field_query(terrain, 0))[0] == "sweep"
    assert Sweep(terrain, field_query(terrain, 0)).work(10**9) == Progress.FINISHED
    route, field = grid.route((0, 0), (100, 89)), grid.field_from((0, 0))
    assert route.algorithm == "sweep"
    assert route.cost == field[100, 89] == pytest.approx(grid.cost_of(route.cells), rel=1e-12)
    near = grid.field_from((50, 40), max_cost=7.5)
    whole = grid.field_from((50, 40)).costs
    np.testing.assert_array_equal(near.costs, np.where(whole <= 7.5, whole, math.inf))


def test_a_step_beyond_the_halo_is_left_to_the_search_loop():
    far = MAX_SWEPT_REACH + 1
    grid = wg.Grid.from_costs(np.ones((40, 40)), moves=wg.Moves.custom([(far, 0), (0, 1)]))
    terrain = grid._editor.terrain
    assert grid.field_from((0, 0))[7 * far, 39] == 7 * far + 39
    with pytest.raises(ValueError, match="halo"):
        Sweep(terrain, field_query(terrain, 0))


def test_maps_with_one_rule_share_a_workspace():
    """Only a workspace's faces can be traced. They take about 50 kB."""
    grids = [wg.Grid.from_costs(np.arange(36.0).reshape(6, 6), moves=32) for _ in range(40)]
    tracemalloc.start()
    for grid in grids:
        terrain = grid._editor.terrain
        assert Sweep(terrain, field_query(terrain, 0)).work(9) == Progress.FINISHED
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 10_000 * len(grids)


@pytest.mark.parametrize("step", [(0, 2), (3, 0), (2, 1), (-1, 3), (-3, -2), (4, -3)])
def test_a_long_step_costs_what_its_opposite_does_on_heights_turned_over(step):
    """To the last bit, which is what lets the sweeps work both out together."""
    heights = 1000 + np.random.default_rng(0).random((9, 9))
    rule = wg.Moves.custom([step, (-step[0], -step[1])])
    grid, turned = (wg.Grid.from_elevation(h, cell_size=1, moves=rule) for h in (heights, -heights))
    ends = [(4, 4), (4 + step[0], 4 + step[1])]
    assert grid.cost_of(ends) == turned.cost_of(ends[::-1]) != grid.cost_of(ends[::-1])
