"""`penalty`, `stop_at` and rings, alone and with the other options, for routes and for fields."""

import math
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from route_oracle import marks_of
from strategies import MIXED, UNIFORM, any_moves, moves, scenes
from waygrid import generate

FEWER = settings(max_examples=settings().max_examples // 3)
ROOMY = st.tuples(st.integers(18, 34), st.integers(18, 34)) | st.just((6, 70))
SCENES = scenes() | scenes(UNIFORM, ROOMY, moves((1, 1.5, 2))) | scenes(MIXED, ROOMY, any_moves)


def marked(scene, starts):
    """Random options, and an oracle that obeys them."""
    chance = scene.chance

    def some():
        return [scene.anywhere() for _ in range(chance.choice([0, 0, 1, 3, 8]))]

    avoid, stop_at = some(), some()
    penalty = {cell: float(chance.choice([0, 0.5, 9, math.inf])) for cell in some()}
    if chance.random() < 0.25:
        penalty = chance.choice([0, 0, 0, 2.5], scene.costs.shape)
    options = {"avoid": avoid, "stop_at": stop_at, "penalty": penalty}
    marks = marks_of(options, starts)
    return options, Oracle(scene.costs, scene.rule, scene.links, scene.blocks, **marks)


@given(SCENES, st.sampled_from(["auto", "auto", "auto", "astar"]), st.sampled_from([0, 0, 0, 1.5]))
def test_routes(scene, algorithm, turn_cost):
    scene.edit()
    start, goal = scene.pick(), scene.pick()
    options, oracle = marked(scene, [start])
    least = int(scene.chance.choice([0, 0, 1, 2]))
    most = least + int(scene.chance.integers(3))
    ring = oracle.in_range([goal], most) - (oracle.in_range([goal], least - 1) if least else set())
    route = scene.grid.route(
        start, goal, algorithm=algorithm, within=(least, most), turn_cost=turn_cost, **options
    )
    best = oracle.best(start, ring, turn_cost=turn_cost)
    assert bool(route) == (best is not None)
    if route:
        assert route.cost == pytest.approx(best[0], rel=1e-9)
        assert oracle.cost_of(route.cells, turn_cost) == pytest.approx(best[0], rel=1e-9)
        assert route.cells[-1] in ring


@FEWER
@given(SCENES)
def test_fields_from_starts(scene):
    start = scene.pick()
    options, oracle = marked(scene, [start])
    field = scene.grid.field_from(start, **options)
    expected = {cell: cost for cell, cost, _ in oracle.spread({start: 0})}
    assert {cell: field[cell] for cell in field.cells()} == pytest.approx(expected, rel=1e-9)
    assert sorted(map(tuple, np.argwhere(field.mask.T).tolist())) == sorted(expected)
    if route := field.route(scene.pick()):
        assert oracle.cost_of(route.cells) == pytest.approx(route.cost, rel=1e-9)


@FEWER
@given(SCENES)
def test_a_walker_may_leave_the_dead_end_on_which_it_begins(scene):
    goal, start = scene.pick(), scene.pick()
    options, oracle = marked(scene, [goal])
    options["stop_at"].append(start)
    oracle.dead_ends -= {start}
    best = oracle.best(start, [goal])
    field = scene.grid.field_to(goal, **options)
    assert field[start] == pytest.approx(best[0] if best else math.inf, rel=1e-9)
    assert not best or oracle.cost_of(field.route(start).cells) == pytest.approx(best[0], rel=1e-9)


@pytest.mark.parametrize("rule", [4, 8, wg.Moves(8, "one", 1), wg.Moves(8, "always", 2)])
def test_jumps_go_round_avoided_cells(rule):
    grid, chance = generate.cave(200, 150, moves=rule), np.random.default_rng(0)
    cells = np.argwhere(grid.costs.T < wg.WALL)
    for _ in range(60):
        start, goal = map(tuple, chance.choice(cells, 2).tolist())
        on_route = chance.choice(grid.route(start, goal).array, 3)
        avoid = np.concatenate([on_route, chance.choice(cells, 100)])
        route = grid.route(start, goal, avoid=avoid)
        best = grid.route(start, goal, avoid=avoid, algorithm="dijkstra")
        assert (route.algorithm, route.cost) == ("jps", pytest.approx(best.cost, rel=1e-9))
        assert not set(route.cells[1:]) & set(map(tuple, avoid.tolist()))


@FEWER
@given(scenes())
def test_a_field_to_a_ring(scene):
    targets, oracle = [scene.anywhere(), scene.anywhere()], scene.oracle()
    field = pickle.loads(pickle.dumps(scene.grid.field_to(targets, within=(2, 3))))
    rings = [oracle.in_range([cell], 3) - oracle.in_range([cell], 1) for cell in targets]
    start = scene.pick()
    best = oracle.best(start, rings[0] | rings[1])
    assert field[start] == pytest.approx(best[0] if best else math.inf, rel=1e-9)
    assert field.sources == targets
    if best:
        assert field.route(start).cells[-1] in rings[field.nearest[start[::-1]]]


def test_a_field_snaps_its_sources():
    grid = wg.Grid.from_text("..#..\n.....\n#####\n#####\n#####")
    field = grid.field_to([(2, 0), (2, 4)], snap=1)
    assert field.costs[0].tolist() == [1, 0, math.inf, 0, 1]
    assert (field.blocked, field.nearest[1, 2]) == ([(2, 4)], 0)


def test_a_snapped_start_may_leave_a_dead_end():
    grid = wg.Grid.from_text("#...")
    assert grid.route((0, 0), (3, 0), snap=1, stop_at=[(1, 0)]).cost == 2
    assert grid.field_from((0, 0), snap=1, stop_at=[(1, 0)])[3, 0] == 2


@FEWER
@given(scenes())
def test_starting_costs_from_an_array(scene):
    starts = -1.2 * scene.grid.field_to(scene.pick()).costs
    starts[scene.chance.random(starts.shape) < 0.2] = math.nan
    sources = {(x, y): starts[y, x].item() for y, x in np.argwhere(np.isfinite(starts)).tolist()}
    field, size = scene.grid.field_from(starts), max(map(abs, sources.values()), default=0)
    expected = {cell: cost for cell, cost, _ in scene.oracle().spread(sources)}
    for cell in product(range(field.width), range(field.height)):
        assert field[cell] == pytest.approx(expected.get(cell, math.inf), abs=1e-9 * (1 + size))
        if route := field.route(cell):
            total = sources[route.cells[0]] + scene.grid.cost_of(route.cells)
            assert total == pytest.approx(field[cell], abs=1e-9 * (1 + size))


@pytest.mark.parametrize("rule", [4, 8, wg.Moves(8, diagonal=1), wg.Moves.hex()])
def test_next_neither_zigzags_nor_funnels(rule):
    field = wg.Grid.from_costs(np.ones((61, 120)), moves=rule).field_to((2, 30))
    crowd = np.array([(118, y) for y in range(10, 51)])
    for _ in range(60):
        crowd = field.next(crowd)
    assert crowd[20].tolist() == [58, 30]
    assert len(set(crowd[:, 1].tolist())) > 20


def test_smoothing_keeps_out_of_penalties():
    grid = wg.Grid.from_costs(np.ones((5, 9)), moves=8)
    route = grid.route((0, 2), (8, 2), penalty={(4, y): 9 for y in (1, 2, 3)})
    assert len(grid.smooth(route)) > 2
    with pytest.raises(wg.WaygridError, match="array of penalties"):
        grid.smooth(grid.route((0, 2), (8, 2), penalty=np.ones((5, 9))))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty": {(1, 0): -1}}, "negative"),
        ({"penalty": [[1, 2]]}, r"shape \(1, 3\)"),
        ({"penalty": [[0, -2, 0]]}, r"cell \(1, 0\)"),
        ({"penalty": {(3, 0): 1}}, "off the"),
        ({"stop_at": {(1, 0): 1}}, "a dict is not"),
        ({"within": (2, 1)}, "least, most"),
        ({"workers": 0}, "workers"),
    ],
)
def test_refusals(options, message):
    grid = wg.Grid.from_text("...")
    with pytest.raises(wg.WaygridError, match=message):
        grid.route((0, 0), (2, 0), **options)
    with pytest.raises(wg.WaygridError, match=message):
        grid.field_to((2, 0), **options)


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(("charge", "paid"), [("enter", 40), ("mean", 23)])
def test_a_link_pays_penalties_as_a_step_of_length_1_does(charge, paid, as_array):
    grid = wg.Grid.from_costs([[1e12, wg.WALL, wg.WALL, 1e12]], moves=wg.Moves(charge=charge))
    grid.link((0, 0), (3, 0), 0.5)
    penalty = np.array([[6, 0, 0, 40]]) if as_array else {(0, 0): 6, (3, 0): 40}
    costs = [
        grid.route((0, 0), (3, 0), penalty=penalty).cost,
        grid.field_from((0, 0), penalty=penalty)[3, 0],
        grid.field_to((3, 0), penalty=penalty)[0, 0],
        wg.navigate(wg.SimulatedWorld(grid, (0, 0)), (3, 0), penalty=penalty).cost,
    ]
    assert costs == [0.5 + paid] * 4


def test_free_cells_do_not_keep_jumps_from_a_penalty():
    grid = wg.Grid.from_text("*....")
    assert grid.route((0, 0), (4, 0), algorithm="jpsw", penalty={(2, 0): 3}).cost == 7
