"""The contraction hierarchy that `prepare` builds on a uniform map."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import waygrid as wg
from oracle import STEPS, Oracle
from scripts import draw_hierarchy
from strategies import CORNERS, RULES, check, pick
from waygrid import generate
from waygrid._core.hierarchy.contraction import Contraction
from waygrid._core.hierarchy.hierarchy import Hierarchy
from waygrid._planning import hierarchy as planning

DIAGONALS = [wg.Moves(8, corners, length) for corners in CORNERS for length in (1, 1.5, 2)]


@pytest.fixture
def on_any_map(monkeypatch):
    """Builds a hierarchy among scattered obstacles too, as they test it hardest, and leaves
    only a small core, so that a small map has most of its nodes contracted."""
    monkeypatch.setattr(planning, "_LARGEST_CORE", 8)
    monkeypatch.setattr(planning, "_EDGES_PER_SUBGOAL", 1000)
    monkeypatch.setattr(planning, "_WORK_PER_STEP", 10**9)


def random_costs(chance, longest=26):
    """Specks, boxes and slanting lines."""
    height, width = chance.integers(1, longest, 2)
    walls = chance.random((height, width)) < chance.choice([0, 0.03, 0.1, 0.25, 0.4])
    y, x = np.indices(walls.shape)
    for _ in range(chance.integers(5)):
        (top, left), (rows, columns) = chance.integers(walls.shape), chance.integers(1, 9, 2)
        is_in_box = (top <= y) & (y < top + rows) & (left <= x) & (x < left + columns)
        off_line = abs((y - top) * columns - (x - left) * rows * chance.choice([-1, 1]))
        walls |= is_in_box if chance.random() < 0.5 else (off_line < 5) & (abs(x - left) < 8)
    walls[0, 0] = False
    return np.where(walls, wg.WALL, chance.choice([1, 0.1, 7]))


def prepared(costs, rule):
    grid = wg.Grid.from_costs(costs, moves=rule)
    grid.prepare()
    return grid


def has_hierarchy(grid):
    return grid._editor.terrain.has_table(Hierarchy)


@pytest.mark.parametrize("rule", RULES + DIAGONALS, ids=repr)
@pytest.mark.usefixtures("on_any_map")
def test_it_agrees_with_the_oracle(rule):
    for seed in range(5):
        chance = np.random.default_rng(seed)
        costs = random_costs(chance)
        grid = prepared(costs, replace(rule, charge=["enter", "mean"][seed % 2]))
        for goal_count in 1, 1, 3:
            start, goals = pick(costs, chance), [pick(costs, chance) for _ in range(goal_count)]
            route = grid.route(start, goals)
            check(route, costs, grid.moves, start, goals, "auto")
            assert route.algorithm == "hierarchy" or not route


@pytest.mark.parametrize("rule", RULES + DIAGONALS, ids=repr)
@pytest.mark.usefixtures("on_any_map")
def test_it_agrees_with_a_field_at_every_cell(rule):
    for seed in range(20):
        chance = np.random.default_rng(seed)
        costs = random_costs(chance, longest=40)
        grid, cells = prepared(costs, rule), np.argwhere(costs.T < wg.WALL).tolist()
        start = tuple(cells[chance.integers(len(cells))])
        routes = [grid.route(start, tuple(cell)) for cell in cells]
        field = grid.field_from(start).costs
        assert {route.algorithm for route in routes if route} == {"hierarchy"}
        assert np.allclose([r.cost for r in routes], [field[y, x] for x, y in cells], 1e-9, 0)
        assert all(math.isclose(grid.cost_of(r.array), r.cost) for r in routes[::7] if r)


@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.parametrize("shape", [(23, 700), (700, 23), (301, 290)])
@pytest.mark.usefixtures("on_any_map")
def test_open_ground_wider_than_a_clearance_can_count(rule, shape):
    chance, costs = np.random.default_rng(0), np.ones(shape)
    for y, x in chance.integers(shape, size=(5, 2)):
        costs[y : y + 15, x : x + 15] = wg.WALL
    costs[0, 0] = 1
    grid = prepared(costs, rule)
    field = grid.field_from((0, 0))
    for x, y in chance.choice(np.argwhere(np.isfinite(field.costs.T)), 100).tolist():
        for route in grid.route((0, 0), (x, y)), grid.route((x, y), (0, 0)):
            assert route.algorithm == "hierarchy"
            assert route.cost == pytest.approx(field[x, y], rel=1e-9)
            assert route.cost == pytest.approx(grid.cost_of(route.array), rel=1e-9)


@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.usefixtures("on_any_map")
def test_walls_dearer_cells_and_blocks_that_come_later(rule):
    algorithms = []
    for seed in range(25):
        chance = np.random.default_rng(seed)
        costs, blocks = random_costs(chance, longest=16), set()
        grid = prepared(costs, replace(rule, charge=["enter", "mean"][seed % 2]))
        for _ in range(8):
            start, goal = pick(costs, chance), pick(costs, chance)
            route = grid.route(start, goal)
            check(route, costs, grid.moves, start, [goal], "auto", blocks=blocks)
            algorithms.append(route.algorithm)
            # An edit on the route or beside it, where it may close a corner.
            near = route.cells[chance.integers(len(route.cells))] if route else start
            x, y = np.clip(near + chance.integers(-1, 2, 2), 0, np.array(costs.shape[::-1]) - 1)
            if chance.random() < 0.5 and (x - near[0], y - near[1]) in STEPS[: rule.count]:
                grid.block(near, (x, y), both_ways=False)
                blocks.add((near, (x, y)))
            else:
                grid[x, y] = costs[y, x] = costs[y, x] + chance.choice([0.5, wg.WALL])
            check(grid.route(start, goal), costs, grid.moves, start, [goal], "auto", blocks=blocks)
        assert grid.prepared
    assert 0.3 < algorithms.count("hierarchy") / len(algorithms) < 0.95


@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.usefixtures("on_any_map")
def test_options_that_make_ways_dearer(rule):
    algorithms = []
    for seed in range(40):
        chance = np.random.default_rng(seed)
        costs = random_costs(chance, longest=16)
        grid = prepared(costs, rule)
        start, goal, *marked = (pick(costs, chance) for _ in range(8))
        marked = [cell for cell in marked if cell not in (start, goal)]
        penalty = dict.fromkeys(marked, 3)
        for options, as_oracle in [
            ({"avoid": marked}, {"avoid": marked}),
            ({"stop_at": marked}, {"dead_ends": marked}),
            ({"penalty": penalty}, {"penalty": penalty}),
        ]:
            route, oracle = grid.route(start, goal, **options), Oracle(costs, rule, **as_oracle)
            best = (oracle.best(start, [goal]) or [math.inf])[0]
            assert [route.cost, oracle.cost_of(route.cells)] == pytest.approx([best] * 2, rel=1e-9)
            algorithms.append(route.algorithm)
    assert 0.3 < algorithms.count("hierarchy") / len(algorithms) < 0.95


@pytest.fixture
def maze():
    grid = generate.maze(41, 41, moves=8)
    grid.prepare()
    return grid


ENDS = (0, 0), (40, 40)


def test_limits_and_other_queries_that_it_leaves_to_the_search(maze):
    best = maze.route(*ENDS)
    assert maze.route(*ENDS, max_cost=best.cost).algorithm == best.algorithm == "hierarchy"
    assert maze.route(*ENDS, max_cost=best.cost - 0.1).status is wg.Status.LIMIT
    assert maze.route(*ENDS, max_expanded=3).status is wg.Status.LIMIT
    for route in (
        maze.route(*ENDS, algorithm="astar"),
        maze.route(*ENDS, turn_cost=1e-13),
        maze.route(ENDS[0], lambda x, y: (x, y) == ENDS[1]),
    ):
        assert route.algorithm != "hierarchy"
        assert route.cost == pytest.approx(best.cost)


def test_asking_for_it_by_name(maze):
    named = maze.route(*ENDS, algorithm="hierarchy")
    assert (named.algorithm, named.cost) == ("hierarchy", pytest.approx(maze.route(*ENDS).cost))
    maze[named.cells[50]] = 4
    assert maze.route(*ENDS, algorithm="hierarchy").algorithm == maze.route(*ENDS).algorithm
    maze[named.cells[50]] = wg.WALL
    failed = maze.route(*ENDS, algorithm="hierarchy")
    assert (failed.status, failed.algorithm) == (wg.Status.UNREACHABLE, "jps")
    maze[0, 0] = 0.5
    with pytest.raises(wg.WaygridError, match="has no hierarchy"):
        maze.route(*ENDS, algorithm="hierarchy")


def test_an_edit_that_is_put_back_leaves_no_trace(maze):
    before = maze.route(*ENDS)
    cell = before.cells[before.steps // 2]
    maze[cell] = 4
    assert maze.route(*ENDS).algorithm != "hierarchy"
    maze[cell] = 1
    after = maze.route(*ENDS)
    assert (after.algorithm, after.cells) == ("hierarchy", before.cells)


def test_every_cell_made_dearer_alike(maze):
    before = maze.route(*ENDS).cost
    maze[:, :] = 2 * maze.costs
    assert maze.prepared
    assert maze.route(*ENDS).cost == 2 * before


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: grid.__setitem__((0, 0), 0.5),
        lambda grid: grid.__setitem__((1, 1), 9),
        lambda grid: grid.link(*ENDS, 1),
    ],
)
def test_a_copy_keeps_it_until_a_way_gets_cheaper(maze, edit):
    twin = maze.copy()
    assert twin.route(*ENDS).algorithm == "hierarchy"
    edit(twin)
    assert (twin.prepared, has_hierarchy(twin), has_hierarchy(maze)) == (False, False, True)
    assert not has_hierarchy(pickle.loads(pickle.dumps(maze)))


def test_copies_with_different_hierarchies_share_their_spare_memory():
    plain = wg.Grid.from_costs(np.ones((41, 41)))
    winding = plain.copy()
    winding[:, :] = generate.maze(41, 41).costs
    expected = winding.route(*ENDS).cost
    for grid in plain, winding:
        grid.prepare()
    for grid, cost in [(plain, 80), (winding, expected)] * 2:
        route = grid.route(*ENDS)
        assert (route.algorithm, route.cost) == ("hierarchy", cost)


def scattered(share, moves):
    return wg.Grid.from_walls(np.random.default_rng(0).random((90, 90)) < share, moves=moves)


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (generate.cave(90, 70), True),
        (generate.rooms(90, 70, moves=8), True),
        (generate.cave(90, 70, moves=8), False),
        (generate.maze(90, 70, corridor=4), True),
        (scattered(0.35, 4), True),
        (scattered(0.25, 8), True),
        (scattered(0.1, 4), False),
        (scattered(0.02, 8), False),
        (wg.Grid.from_walls((np.indices((90, 200)).T % (3, 11)).all(axis=2)), True),  # shelves
        (scattered(0.1, 8), False),
        (generate.hills(40, 40), False),
        (wg.Grid.from_costs(np.zeros((9, 9))), False),
        (scattered(0.35, wg.Moves(8, diagonal=3)), False),
        (scattered(0.35, wg.Moves(8, diagonal=0.7)), False),
        (scattered(0.35, wg.Moves(4, wrap="x")), False),
        (scattered(0.35, wg.Moves.hex()), False),
    ],
)
def test_which_maps_get_one(grid, expected):
    grid.prepare()
    assert (grid.prepared, has_hierarchy(grid)) == (True, expected)


def test_a_build_that_is_too_much_work_is_given_up(monkeypatch):
    grid, reports = generate.maze(201, 201), []
    whole = Contraction(grid._editor.terrain, 400)
    whole.advance(10**12)
    monkeypatch.setattr(planning, "_WORK_PER_SLICE", 1000)
    monkeypatch.setattr(planning, "_WORK_PER_CELL", whole.work / 2 / planning._LARGE_MAP)
    assert not planning.make_hierarchy(grid._editor.terrain, lambda *done: reports.append(done))
    assert 0 < len(reports) <= whole.work / 2 / 1000
    grid.prepare()
    assert (grid.prepared, has_hierarchy(grid)) == (True, False)


@pytest.mark.parametrize("step", [1, 16, 40, 80])
def test_an_interrupted_build_leaves_nothing(step):
    def interrupt(done, total):
        if done == step:
            raise KeyboardInterrupt

    grid = generate.maze(41, 41)
    with pytest.raises(KeyboardInterrupt):
        grid.prepare(progress=interrupt)
    assert (grid.prepared, has_hierarchy(grid)) == (False, False)
    grid.prepare()
    assert grid.route(*ENDS).algorithm == "hierarchy"


def test_the_picture_is_up_to_date():
    assert draw_hierarchy.FILE.read_text() == draw_hierarchy.picture()
