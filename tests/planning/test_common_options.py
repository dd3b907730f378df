"""`avoid`, `penalty`, `stop_at` and `max_cost` mean in each call what they mean in `route`.

tests/crossing holds each call to the oracle with a few pairs. Here there are enough pairs to share
work, and the ends are among the marked cells.
"""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes
from waygrid import generate
from waygrid._planning.batch import solver
from waygrid._planning.pairs import rules, threads


def options_among(chance, cells, shape):
    """Some of the common options, which mark some of these cells."""

    def some():
        return [cell for cell in cells if chance.random() < 0.4]

    extras = chance.choice([0, 0, 2.5, wg.WALL], shape, p=[0.4, 0.3, 0.25, 0.05])
    options = {
        "avoid": some(),
        "stop_at": some(),
        "penalty": extras if chance.random() < 0.3 else {(x, y): extras[y, x] for x, y in some()},
        "max_cost": chance.choice([0, 3, 7.71, 30.13]),
    }
    return {name: value for name, value in options.items() if chance.random() < 0.6}


def costs_by_route(grid, starts, goals, options):
    return [[grid.route(start, goal, **options).cost for goal in goals] for start in starts]


def count_calls(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or function(*args))
    return calls


@settings(max_examples=100)
@given(scenes(), st.sampled_from([(60, 1), (9, 2), (5, 9)]), st.sampled_from([1, 3]))
def test_a_batch_has_the_answers_of_route(scene, counts, workers):
    grid = scene.grid
    starts, goals = ([scene.anywhere() for _ in range(count)] for count in counts)
    options = options_among(scene.chance, starts[:6] * 2 + goals, grid.costs.shape)
    if scene.chance.random() < 0.5:
        options["avoid" if scene.chance.random() < 0.7 else "stop_at"] = starts[::2]
    expected = costs_by_route(grid, starts, goals, options)
    np.testing.assert_allclose(grid.cost_matrix(starts, goals, workers, **options), expected, 1e-9)
    pairs = list(product(starts[:3], goals[:3]))
    routes = [grid.route(*pair, **options) for pair in pairs]
    found = grid.route_many(pairs, workers, **options)
    assert [(it, it._notes) for it in found] == [(it, it._notes) for it in routes]


@settings(max_examples=40)
@given(scenes())
def test_a_network_has_the_costs_of_route(scene):
    grid, cells = scene.grid, [scene.anywhere() for _ in range(7)]
    options = options_among(scene.chance, cells, grid.costs.shape)
    network = wg.gis.routes_between(grid, dict(enumerate(cells)), **options)
    for a, b in permutations(range(len(cells)), 2):
        found, expected = network[a, b], grid.route(cells[a], cells[b], **options)
        assert found.cost == pytest.approx(expected.cost, rel=1e-9)
        assert found._notes == expected._notes  # which `smooth` goes by
        if found.status is not expected.status:  # a field sees further than one search, or less far
            assert "max_cost" in options
            assert {found.status, expected.status} == {wg.Status.LIMIT, wg.Status.UNREACHABLE}
            unlimited = grid.route(cells[a], cells[b], **options | {"max_cost": None})
            assert unlimited.status is wg.Status.UNREACHABLE


def test_whether_a_network_says_limit_does_not_depend_on_earlier_calls():
    grid, sites = wg.Grid.from_text("....#...."), [(0, 0), (8, 0)]
    grid.regions()
    found = wg.gis.routes_between(grid, sites, max_cost=2)[1, 2]
    assert found.status is grid.route(*sites, max_cost=2).status is wg.Status.LIMIT


@settings(max_examples=40)
@given(scenes())
def test_a_corridor_has_the_cost_of_the_route_by_way_of_each_cell(scene):
    grid, start, goal = scene.grid, scene.pick(), scene.pick()
    cells = [start, goal, *(scene.anywhere() for _ in range(6))]
    options = options_among(scene.chance, cells, grid.costs.shape)
    extra, best = grid.corridor(start, goal, **options), grid.route(start, goal, **options)
    assert grid.reachable(start, goal, **options) == bool(best)
    for x, y in cells:
        through = grid.route(start, goal, via=[(x, y)], **options).cost
        assert best.cost + extra[y, x] == pytest.approx(through, rel=1e-9)


@pytest.mark.parametrize(
    ("rule", "by_first_steps"),
    [
        (wg.Moves(4), True),
        (wg.Moves(8), True),
        (wg.Moves(8, corners="one", charge="mean"), True),
        (wg.Moves(8, diagonal=0.3), False),
        (wg.Moves(16), False),
    ],
)
def test_units_that_avoid_each_other_share_a_field(rule, by_first_steps, monkeypatch):
    chance = np.random.default_rng(0)
    grid = wg.Grid.from_costs(chance.choice([0.1, 1, 9], (40, 40)), moves=rule)
    units, goals = chance.integers(40, size=(150, 2)), [(0, 0), (39, 20)]
    options = {"avoid": units, "stop_at": [goals[1], (1, 1)], "max_cost": 60.05}
    expected = costs_by_route(grid, units, goals, options)
    shortcuts = count_calls(monkeypatch, solver, "costs_by_first_steps")
    fields = count_calls(monkeypatch, threads, "grow_tree")
    np.testing.assert_allclose(grid.cost_matrix(units, goals, **options), expected, 1e-9)
    assert bool(shortcuts) == bool(fields) == by_first_steps


def test_a_route_may_pass_the_corner_of_its_own_avoided_start():
    grid = wg.Grid.from_costs([[1, 9], [1, 9]], moves=wg.Moves(8, diagonal=0.5))
    found = grid.cost_matrix([(0, 0)] * 20, [(1, 0)], avoid=[(0, 0)])
    assert found.tolist() == [[1 + 0.5 * 9]] * 20


def test_long_routes_that_go_on_by_sweeps_keep_the_options():
    chance = np.random.default_rng(0)
    grid = wg.Grid.from_costs(1 + chance.random((90, 90)) * 9, moves=8)
    starts, goals = [(0, 0), (3, 80)], [(89, 89), (60, 2)]
    options = {"avoid": [(45, y) for y in range(80)], "penalty": chance.random((90, 90))}
    costs = np.array(costs_by_route(grid, starts, goals, options))
    np.testing.assert_allclose(grid.cost_matrix(starts, goals, **options), costs, 1e-9)
    limit = np.median(costs)
    found = grid.cost_matrix(starts, goals, max_cost=limit, **options)
    np.testing.assert_allclose(found, np.where(costs <= limit, costs, wg.WALL), 1e-9)


@pytest.mark.parametrize(
    "call",
    [
        lambda grid, cells, **options: grid.cost_matrix(cells, cells, **options),
        lambda grid, cells, **options: grid.route_many(list(product(cells, cells)), **options),
        lambda grid, cells, **options: wg.gis.routes_between(grid, cells, **options),
    ],
)
def test_the_marks_are_read_once(call, monkeypatch):
    readings, cells = count_calls(monkeypatch, rules, "read_marks"), [(0, 0), (2, 0), (4, 1)]
    call(wg.Grid.from_text(".....\n....."), cells, avoid=iter(cells), penalty=np.ones((2, 5)))
    assert len(readings) == 1


def test_a_cluster_takes_the_common_options(client):
    grid, chance = generate.hills(40, 40, moves=8), np.random.default_rng(0)
    units = chance.integers(40, size=(40, 2))
    options = {"avoid": units[:30], "stop_at": units[25:35], "penalty": chance.random((40, 40))}
    options["max_cost"] = float(np.median(grid.cost_matrix(units, units)))
    for goals in units[-1:], units[20:]:
        found = grid.cost_matrix(units, goals, client=client, **options)
        np.testing.assert_allclose(found, costs_by_route(grid, units, goals, options), 1e-9)


def test_avoided_cells_split_regions_for_that_call_alone():
    grid = wg.Grid.from_text(".....")
    assert grid.regions(avoid=[(1, 0)], penalty={(3, 0): wg.WALL, (4, 0): 9}).tolist() == [
        [1, 0, 2, 0, 3]
    ]
    assert grid.reachable((0, 0), (4, 0))


def test_to_stop_at_every_site_keeps_routes_out_of_a_third():
    grid, sites = wg.Grid.from_text("....."), {"a": (0, 0), "b": [(2, 0), (3, 0)], "c": (4, 0)}
    network = wg.gis.routes_between(grid, sites, stop_at=iter([(0, 0), (2, 0), (3, 0), (4, 0)]))
    assert network.costs.tolist() == [[0, 2, wg.WALL], [2, 0, 1], [wg.WALL, 1, 0]]
