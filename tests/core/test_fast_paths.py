"""The speed-ups: jumps, the node pool, buckets, strips, line bounds and landmarks.

None of them changes an answer, so a test of one could pass without ever reaching it. Each test
therefore also asserts that its speed-up ran.
"""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import RULES, Scene, any_moves, maps, moves, scenes
from waygrid import generate
from waygrid._core.search.inspection import fast_paths
from waygrid._core.search.run import Run
from waygrid._core.sweep.store import CostStore
from waygrid._planning.query import read_query
from waygrid._planning.tree import field_query
from waygrid.route import route_from

FEWER = settings(max_examples=max(settings().max_examples // 4, 15))
ROOMY = st.tuples(st.integers(10, 30), st.integers(10, 30)) | st.sampled_from([(5, 66), (130, 6)])
JUMPING = st.builds(
    wg.Moves,
    st.sampled_from([4, 8]),
    st.sampled_from(["never", "one", "always"]),
    st.sampled_from([2**0.5, 1.1, 1.9]),
    st.sampled_from(["enter", "mean"]),
    st.sampled_from(["", "", "xy"]),
)


@st.composite
def patchy_scenes(draw, rules=JUMPING):
    """Even ground, with a few patches and specks of other costs."""
    costs, chance = draw(maps([[1], [0.1], [7]], ROOMY))
    for _ in range(chance.integers(1, 6)):
        (y, x), (rows, columns) = chance.integers(costs.shape), chance.choice([1, 1, 4, 12], 2)
        patch = costs[y : y + rows, x : x + columns]
        patch[patch < wg.WALL] = chance.choice([0, 0.05, 0.5, 1.5, 5, 90])
    return Scene(costs, chance, draw(rules))


def run_loop(grid, start, goal, algorithm, requested="auto"):
    """Run the search loop as if "auto" had picked this algorithm, which allows buckets.

    Returns the route, and the names of the speed-ups that the search used.
    """
    terrain = grid._editor.terrain
    query = read_query(terrain, start, goal, requested, {})
    query.algorithm = algorithm
    run = Run(terrain, query)
    return route_from(run.finish(terrain), grid._context), fast_paths(run)


def run_field(grid, source, inward=False):
    """Run the search loop with no goal. Returns the `[y, x]` costs, and the speed-ups."""
    terrain = grid._editor.terrain
    query = field_query(terrain, source[1] * grid.width + source[0], inward)
    query.algorithm = "field"
    run = Run(terrain, query)
    run.finish(terrain)
    store = CostStore(terrain, query)
    store.take_over_from(run, 0)
    return np.frombuffer(store.keep_costs()).reshape(grid.height, grid.width), fast_paths(run)


def ask(scene, algorithm="auto"):
    """Check a random route against the oracle, and return it."""
    start, goals = scene.pick(), [scene.pick() for _ in range(scene.chance.choice([1, 1, 1, 3]))]
    route = scene.grid.route(start, goals[0] if len(goals) == 1 else goals, algorithm=algorithm)
    scene.check(route, start, goals, "auto")
    return route


def has_jumped(route):
    """A search that goes step by step has to expand each cell of its route."""
    return route.expanded < route.steps


def test_jumps_over_uneven_ground():
    jumped = []

    @given(patchy_scenes())
    def check(scene):
        for _ in range(3):
            route = ask(scene, "jpsw")
            assert route.algorithm == "jpsw"
            jumped.append(has_jumped(route))
            scene.edit()

    check()
    assert np.mean(jumped) > 0.05


def test_auto_on_larger_maps_through_edits():
    picked = set()

    @FEWER
    @given(patchy_scenes(moves()) | scenes(shapes=ROOMY, rules=moves()))
    def check(scene):
        for _ in range(4):
            picked.add(ask(scene).algorithm)
            scene.edit()
        start, goal = scene.pick(), scene.pick()
        fresh = pickle.loads(pickle.dumps(scene.grid))
        assert scene.grid.route(start, goal) == fresh.route(start, [goal])

    check()
    assert {"jpsw", "astar"} <= picked


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_jumps_use_the_node_pool_until_a_cell_costs_something_else(rule):
    grid, ends = generate.noise(300, 300, walls=0.1, moves=rule), [(0, 0), (299, 299)]
    grid[:3, :3] = grid[-3:, -3:] = 1
    for algorithm, pooled in ("jps", True), ("jpsw", False):
        route, used = run_loop(grid, *ends, algorithm)
        assert ("jumps" in used, "node pool" in used) == (True, pooled)
        assert route.expanded > 256  # so the pool's table has had to grow
        assert route.cost == pytest.approx(grid.route(*ends, algorithm="dijkstra").cost, rel=1e-9)
        grid[150, 150] = 5


def test_prepared_and_then_edited():
    used = []

    @FEWER
    @given(patchy_scenes() | scenes(shapes=ROOMY, rules=any_moves) | scenes())
    def check(scene):
        scene.grid.prepare()
        start, goal = scene.pick(), scene.pick()
        used.append("landmarks" in run_loop(scene.grid, start, goal, "astar")[1])
        check_prepared(scene)

    check()
    assert np.mean(used) > 0.3


def check_prepared(scene):
    for _ in range(4):
        ask(scene)
        x, y = scene.anywhere()
        scene.grid[x, y] = scene.costs[y, x] = scene.costs[y, x] + scene.chance.choice([3, wg.WALL])
    assert scene.grid.prepared or not np.isfinite(scene.costs).any()
    start, goal = scene.pick(), scene.pick()
    options = {"turn_cost": 2, "avoid": [scene.anywhere()]}
    expected = scene.grid.route(start, goal, algorithm="dijkstra", **options).cost
    assert scene.grid.route(start, goal, **options).cost == pytest.approx(expected, rel=1e-9)
    for _ in range(3):
        scene.edit()
        ask(scene)


@pytest.mark.parametrize("diagonal", [1, 2])
@given(maps([[1]], ROOMY), st.sampled_from(["never", "one", "always"]))
@FEWER
def test_wrapped_edges_that_are_all_wall(diagonal, drawn, corners):
    costs, chance = np.pad(drawn[0], 1, constant_values=wg.WALL), drawn[1]
    scene = Scene(costs, chance, wg.Moves(8, corners, diagonal, wrap="xy"))
    assert scene.grid.route(scene.pick(), scene.pick()).algorithm in ("astar", "sweep")
    ask(scene)


def test_what_keeps_the_tables_and_what_drops_them():
    grid = generate.maze(41, 41)
    ends = (0, 0), (40, 40)
    plain, reports = grid.route(*ends), []
    grid.prepare(progress=lambda *report: reports.append(report))
    assert reports[-1] == (len(reports), len(reports))
    assert grid.route(*ends).expanded < plain.expanded
    assert "landmarks" in run_loop(grid, *ends, plain.algorithm)[1]
    grid[0, 0] = wg.WALL
    grid[0, 0] = 1
    grid.block((0, 0), (1, 0))
    assert grid.prepared
    edits = [
        lambda g: g.__setitem__((0, 0), 0.5),
        lambda g: g.__setitem__((1, 1), 1),
        lambda g: g.link(*ends, 1),
    ]
    for edit in edits:
        twin = grid.copy()
        assert twin.prepared
        edit(twin)
        assert not twin.prepared
        assert "landmarks" not in run_loop(twin, *ends, "astar")[1]


def test_prepare_can_show_a_bar(capsys):
    wg.load("yard").prepare(progress=True)
    assert "100%" in capsys.readouterr().err


def rough_terrain(kind, rule):
    """Large enough for the frontier to be cut into strips."""
    chance = np.random.default_rng(0)
    costs = generate.hills(330, 400).costs + chance.random((400, 330)) * (kind != "whole")
    if kind == "wild":
        costs = 1e4 ** chance.random(costs.shape)
    if kind in ("free", "ice"):
        costs[chance.random(costs.shape) < (0.3 if kind == "ice" else 1e-4)] = 0
    costs[chance.random(costs.shape) < 0.02 * (kind != "whole")] = wg.WALL
    return wg.Grid.from_costs(costs, moves=rule)


@pytest.mark.parametrize("rule", [*RULES[:2], wg.Moves.hex(wrap="xy")], ids=repr)
@pytest.mark.parametrize("kind", ["whole", "any", "wild", "free", "ice"])
@pytest.mark.slow
def test_wide_waves_agree_with_the_textbook_search(kind, rule):
    grid = rough_terrain(kind, rule)
    start, *goals = cells = [(5, 7), (320, 390), (10, 380), (170, 200)]
    for cell in cells:
        grid[cell] = 2
    field = grid.field_from(start)
    outward, used_outward = run_field(grid, start)
    inward, used_inward = run_field(grid, goals[0], inward=True)
    used_by_routes = set()
    for x, y in goals:
        textbook, used = run_loop(grid, start, (x, y), "dijkstra", requested="dijkstra")
        assert not used
        best = pytest.approx(textbook.cost, rel=1e-9)
        in_buckets, used = run_loop(grid, start, (x, y), "astar")
        used_by_routes |= used
        for route in (in_buckets, grid.route(start, (x, y)), field.route((x, y))):
            assert route.cost == best
            assert grid.cost_of(route.array) == best
        assert outward[y, x] == best
    for cost in inward[start[::-1]], grid.field_to(goals[0])[start]:
        assert cost == pytest.approx(field[goals[0]], rel=1e-9)
    assert "buckets" in used_outward & used_inward & used_by_routes
    # With 4 moves a field's frontier may stay too narrow, and wild costs can keep A*'s so.
    assert "strips" in used_outward & used_inward or rule.count == 4
    assert "strips" in used_by_routes or kind == "wild"


@pytest.mark.slow
def test_prepared_wide_waves():
    grid = rough_terrain("any", 8)
    pairs = np.random.default_rng(0).integers(330, size=(12, 2, 2))
    for cell in pairs.reshape(-1, 2):
        grid[cell] = 2
    plain = [run_loop(grid, *pair, "astar")[0] for pair in pairs]
    grid.prepare()
    prepared, used = zip(*(run_loop(grid, *pair, "astar") for pair in pairs), strict=True)
    assert sum({"landmarks", "buckets"} <= paths for paths in used) > len(pairs) / 2
    for routes in prepared, grid.route_many(pairs):
        assert [r.cost for r in routes] == pytest.approx([r.cost for r in plain], rel=1e-9)
        assert sum(r.expanded for r in routes) < sum(r.expanded for r in plain) / 3


@pytest.mark.parametrize("rule", [4, 8])
@pytest.mark.parametrize("cost", [0, 0.01, 5])
def test_a_few_odd_cells_leave_a_search_small(rule, cost):
    grid = wg.Grid.from_costs(np.ones((400, 400)), moves=rule)
    for cell in np.random.default_rng(0).integers(400, size=(5, 2)):
        grid[cell] = cost
    ends = (100, 200), (300, 210)
    textbook, by_jumps = grid.route(*ends, algorithm="dijkstra"), grid.route(*ends)
    by_steps, used = run_loop(grid, *ends, "astar", requested="astar")
    assert (used, by_jumps.algorithm) == ({"line bounds"}, "jpsw")
    assert [by_steps.cost, by_jumps.cost] == pytest.approx([textbook.cost] * 2, rel=1e-9)
    assert by_steps.expanded < textbook.expanded / 20
    assert by_jumps.expanded < textbook.expanded / 500


def test_a_goal_that_is_near_does_without_line_bounds():
    grid = generate.hills(40, 40)
    assert "line bounds" not in run_loop(grid, (0, 0), (8, 0), "astar")[1]
    assert "line bounds" in run_loop(grid, (0, 0), (9, 0), "astar")[1]
