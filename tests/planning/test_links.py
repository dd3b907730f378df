"""The heuristic on maps with links, and the repair of fields after links and blocks change."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import MIXED, UNIFORM, Scene, any_moves, moves, scenes
from waygrid._core.map.cell_set import CellSet
from waygrid._core.search.inspection import heuristic_at
from waygrid._core.search.query import Query
from waygrid._core.search.run import Run

FEWER = settings(max_examples=settings().max_examples // 3, deadline=None)


def link(scene, a, b, cost, both_ways=False):
    if a != b:
        scene.grid.link(a, b, cost, both_ways=both_ways)
        scene.links.update(dict.fromkeys([(a, b), (b, a)][: 1 + both_ways], cost))


@st.composite
def buildings(draw):
    """Floors in rows and columns, joined by stairs that may be upright, and perhaps by portals."""
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    pitch, floors = chance.integers(4, 13, 2), chance.integers(1, 4, 2)
    width, height = pitch * floors
    costs = chance.choice(np.array(draw(st.sampled_from(UNIFORM + MIXED)), float), (height, width))
    costs[chance.random(costs.shape) < chance.choice([0, 0.15])] = wg.WALL
    for inset in range(1, 1 + chance.choice([1, 1, 2, 3])):
        costs[:, pitch[0] - inset :: pitch[0]] = costs[pitch[1] - inset :: pitch[1]] = wg.WALL
    scene = Scene(costs, chance, draw(moves() | any_moves))
    prices = [[0], [1], [2, 3.5], [0.1, 7, 100]][chance.integers(4)]
    for _ in range(chance.choice([2, 12, 70, 1300])):
        a, floor = scene.anywhere(), chance.integers(floors)
        b = tuple((np.array(a) % pitch + floor * pitch).tolist())
        link(scene, a, b, float(chance.choice(prices)), chance.random() < 0.5)
    for _ in range(chance.choice([0, 0, 2, 40])):
        link(scene, scene.anywhere(), scene.anywhere(), float(chance.choice(prices)))
    return scene


def heuristic(grid, start, goals):
    """As an array [y, x]."""
    terrain = grid._editor.terrain
    cells = np.unique(np.array([y * grid.width + x for x, y in goals], np.uint32))
    query = Query(start[1] * grid.width + start[0], CellSet(terrain, cells), "astar")
    query.algorithm = "astar"
    run = Run(terrain, query)
    values = [heuristic_at(run, terrain, cell) for cell in range(terrain.size)]
    return np.reshape(values, (grid.height, grid.width))


def some_goals(scene):
    return [scene.pick() for _ in range(scene.chance.choice([1, 1, 3, 30]))]


@FEWER
@given(buildings())
def test_the_heuristic_is_consistent_and_routes_are_the_cheapest(scene):
    for _ in range(2):
        start, goals, oracle = scene.pick(), some_goals(scene), scene.oracle()
        scene.check(scene.grid.route(start, goals), start, goals)
        if oracle.costs:
            left = heuristic(scene.grid, start, goals).T
            assert np.isfinite(left).all()
            assert not any(left[goal] for goal in goals)
            for cell in oracle.costs:
                for other, price, _ in oracle.edges(cell):
                    assert left[cell] <= (price / 1e40 + left[other]) * (1 + 1e-11)
        for _ in range(4):
            scene.edit()


@FEWER
@given(buildings())
def test_the_heuristic_does_not_depend_on_the_order_of_edits(scene):
    start, goals, chance = scene.pick(), some_goals(scene), scene.chance
    for _ in range(12):
        scene.grid.route(start, goals)
        held = scene.grid.costs if chance.random() < 0.3 else None  # so that the edit copies
        scene.edit()
        scene.edit_passage()
        del held
    twin, pairs = wg.Grid.from_costs(scene.costs, moves=scene.rule), sorted(scene.links)
    for i in chance.permutation(len(pairs)):
        twin.link(*pairs[i], scene.links[pairs[i]], both_ways=False)
    if twin.costs.min() < math.inf:
        assert np.array_equal(heuristic(scene.grid, start, goals), heuristic(twin, start, goals))


@FEWER
@given(buildings())
def test_batches_and_sweeps(scene):
    pairs = [(scene.pick(), scene.pick()) for _ in range(6)]
    for (start, goal), route in zip(pairs, scene.grid.route_many(pairs), strict=True):
        scene.check(route, start, [goal])
        if scene.rule.kind in ("square", "hex"):
            swept = scene.grid.route(start, goal, algorithm="sweep")
            assert swept.cost == pytest.approx(route.cost, rel=1e-9)


def tower(rule, stairs, upright=True):
    """Six open floors of 70 x 49 cells, one below another."""
    costs, chance = np.ones((300, 70)), np.random.default_rng(0)
    costs[49::50] = wg.WALL
    grid = wg.Grid.from_costs(costs, moves=rule)
    for top in range(0, 250, 50):
        for (x, y), (u, v) in chance.integers((70, 49), size=(stairs, 2, 2)).tolist():
            grid.link((x, top + y), (x, top + y + 50) if upright else (u, top + v + 50), 2)
    return grid


RULES = [wg.Moves(4), wg.Moves(8), wg.Moves.hex(), replace(wg.Moves(8), wrap="x")]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("stairs", [4, 90, 200])
def test_upright_stairs_do_not_weaken_the_heuristic_within_a_floor(rule, stairs):
    grid, start, goal = tower(rule, stairs), (3, 102), (60, 146)
    truth = grid.field_to(goal).costs
    assert heuristic(grid, start, [goal])[100:149] == pytest.approx(truth[100:149])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("upright", [False, True])
def test_on_open_floors_the_heuristic_is_the_true_cost(rule, upright):
    grid, start, goal = tower(rule, 3, upright), (3, 2), (60, 296)
    truth = grid.field_to(goal).costs
    is_open = truth < math.inf
    assert heuristic(grid, start, [goal])[is_open] == pytest.approx(truth[is_open])


def test_a_door_joins_two_floors_and_a_wall_parts_them():
    grid, start, goal = tower(8, 1), (5, 48), (5, 50)
    by_stairs = heuristic(grid, start, [goal])[48, 5]
    assert by_stairs == pytest.approx(grid.route(start, goal).cost) != 2
    grid[5, 49] = 1
    assert grid.route(start, goal).cost == heuristic(grid, start, [goal])[48, 5] == 2
    grid[5, 49] = wg.WALL
    assert heuristic(grid, start, [goal])[48, 5] == by_stairs


def test_a_portal_is_found_among_thousands_of_ladders():
    grid = wg.Grid.from_costs(np.ones((150, 150)))
    for x, y in np.random.default_rng(0).integers(140, size=(3000, 2)).tolist():
        grid.link((x, y), (x, y + 5), 5)
    grid.link((20, 3), (140, 130), 1)
    assert heuristic(grid, (0, 0), [(149, 149)]) == pytest.approx(grid.field_to((149, 149)).costs)
    grid[0, 149] = 0.5  # the line bounds must not be lost either
    assert heuristic(grid, (0, 0), [(149, 149)])[0, 1] > 45


@pytest.mark.parametrize("rule", [4, 8, 16, 32])
@pytest.mark.parametrize("price", [20, 200])
def test_line_bounds_allow_for_a_link_that_is_a_bargain_only_on_dear_ground(rule, price):
    costs = np.full((40, 200), 9.0)
    costs[:, 0] = 1
    grid = wg.Grid.from_costs(costs, moves=rule)
    grid.link((20, 5), (190, 5), price)
    truth = grid.field_to((190, 6)).costs
    left = heuristic(grid, (60, 5), [(190, 6)])
    assert (left <= truth * (1 + 1e-9)).all()
    assert left[5, 60] > 0.9 * truth[5, 60]
    assert grid.route((60, 5), (190, 6)).cost == pytest.approx(truth[5, 60])


def test_more_floors_than_are_told_apart():
    costs = np.ones((99, 99))
    costs[2::3] = costs[:, 2::3] = wg.WALL
    costs[0, 0] = 3
    grid = wg.Grid.from_costs(costs)
    for x in range(1, 96, 3):
        grid.link((x, 0), (x + 2, 0), 9)
    assert grid.route((1, 0), (97, 0)).cost == 32 * 10
    assert heuristic(grid, (1, 0), [(97, 0)])[0, 1] <= 32 * 10


@pytest.mark.parametrize("rule", [4, 8, 32, wg.Moves.hex()])
@pytest.mark.parametrize("inward", [False, True])
def test_fields_are_repaired_in_place_after_links_and_blocks(rule, inward):
    chance = np.random.default_rng(0)
    grid = wg.Grid.from_costs(chance.choice([1.0, 2, 3], (131, 140)), moves=rule)
    make = grid.field_to if inward else grid.field_from
    field, in_place = make((0, 0)), 0
    first, first_route = field, make((0, 0)).route((139, 130)).cells
    corners = chance.integers(118, 127, (12, 2)).tolist()
    for _ in range(150):
        (x, y), both_ways = corners[chance.integers(12)], chance.random() < 0.5
        a, b = [(x, y), (x + 1, y)] if chance.random() < 0.5 else [(x + 1, y), (x + 2, y + 3)]
        a, b = (a, b) if chance.random() < 0.5 else (b, a)
        edits = [grid.link, grid.link, grid.unlink, grid.unblock] + [grid.block] * (a[1] == b[1])
        edit = edits[chance.integers(len(edits))]
        edit(a, b, *[chance.choice([0, 1.5, 30])] * (edit == grid.link), both_ways=both_ways)
        place = field.costs.ctypes.data
        field, fresh = field.updated(grid), make((0, 0))
        in_place += field.costs.ctypes.data == place
        assert np.array_equal(field.costs, fresh.costs)
        assert field.route((139, 130)).cells == fresh.route((139, 130)).cells
    assert in_place > 140
    assert first.route((139, 130)).cells == first_route


@FEWER
@given(scenes(shapes=st.tuples(st.integers(9, 16), st.integers(9, 16))), st.booleans())
def test_an_updated_field_is_a_new_one_under_any_rule(scene, inward):
    make, source = scene.grid.field_to if inward else scene.grid.field_from, scene.pick()
    field = make(source)
    for _ in range(12):
        scene.edit_passage()
        scene.edit()
        field = field.updated(scene.grid)
        assert np.array_equal(field.costs, make(source).costs)


def test_a_repair_that_is_given_up_takes_its_links_back():
    grid = wg.Grid.from_costs(np.ones((64, 64)))
    first = grid.field_from((0, 0))
    before = first.route((40, 40)).cells
    grid.link((0, 0), (32, 32), 64)  # it ties, so it would show in routes
    grid.link((0, 0), (20, 20), 1)
    assert first.updated(grid)[40, 40] == 41
    assert (first[40, 40], first.route((40, 40)).cells) == (80, before)


def test_the_range_of_the_costs_of_links_follows_edits():
    grid = wg.Grid.from_costs(np.ones((3, 3)))

    def most():
        return grid._editor.terrain.most_for_a_path(0)

    grid.link((0, 0), (2, 2), 3)
    usual = most()
    assert 9 + 6 <= usual <= 9 + 12
    grid.link((0, 0), (2, 2), 1e200)
    grid.link((0, 1), (2, 2), 0)
    assert most() > 2e200
    grid.link((0, 0), (2, 2), 3)
    grid.unlink((0, 1), (2, 2))
    assert most() == usual
