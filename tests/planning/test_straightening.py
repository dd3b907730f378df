"""Of the cheapest routes, `auto` gives one that keeps to the taut line, or that turns seldom."""

import heapq
import json
import math
import pickle
from dataclasses import replace
from itertools import accumulate, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import CORNERS, LAYOUTS, scenes
from waygrid import generate
from waygrid._core.call.engines import LOOP_BUDGETS

DIAGONALS = [2**0.5, 1, 1.5, 2, 3]
SQUARES = [wg.Moves(4), *(wg.Moves(8, c, d) for c in CORNERS for d in DIAGONALS)]
SHOVED = [
    *map(wg.Moves.hex, LAYOUTS),
    *map(wg.Moves.staggered, LAYOUTS),
    *(wg.Moves.staggered("odd-r", 8, diagonal=d) for d in DIAGONALS),
]
A_CELL = 1 + 1e-9


def centres(cells, rule):
    """Where cells are on the plane, with neighbours 1 apart."""
    points = np.array(cells, float)
    if rule.layout:
        along, across = (0, 1) if rule.layout.endswith("r") else (1, 0)
        points[:, along] += (points[:, across] % 2 == rule.layout.startswith("odd")) / 2
        sides = (1, 0.75**0.5) if rule.kind == "hex" else (2**0.5, 0.5**0.5)
        points[:, along] *= sides[0]
        points[:, across] *= sides[1]
    return points


def distance(points, line):
    """How far the furthest of the points is from a polyline."""
    points, gaps = np.array(points, float), []
    for a, b in pairwise(np.array(line, float)):
        share = np.clip((points - a) @ (b - a) / max((b - a) @ (b - a), 1e-9), 0, 1)
        gaps.append(np.hypot(*(points - a - share[:, None] * (b - a)).T))
    return np.min(gaps, axis=0).max()


def stray(cells, rule=SQUARES[0]):
    points = centres(cells, rule)
    return distance(points, points[[0, -1]])


def turns(cells):
    return int(np.diff(cells, 2, axis=0).any(axis=1).sum())


def pairs(chance, width, height, count):
    return [
        (tuple(a), tuple(b))
        for a, b in chance.integers((width, height), size=(count, 2, 2)).tolist()
    ]


def field_of(rule, width=60, height=40, mud=False):
    """Open ground. The mud is out of the way, and only makes the map a weighted one."""
    costs = np.ones((height + 4, width))
    costs[-1, -1] += 4 * mud
    return wg.Grid.from_costs(costs, moves=rule)


@pytest.mark.parametrize("mud", [False, True])
@pytest.mark.parametrize("rule", SQUARES + SHOVED, ids=repr)
def test_on_open_ground_a_route_keeps_to_the_line(rule, mud):
    grid = field_of(rule, 64, 44, mud)
    for a, b in pairs(np.random.default_rng(1), 60, 40, 40):
        start, goal = (a[0] + 2, a[1] + 2), (b[0] + 2, b[1] + 2)
        route = grid.route(start, goal)
        assert stray(route.cells, rule) <= A_CELL, (start, goal)
        assert route.cost == grid.cost_of(route.cells)
        assert route.cost == pytest.approx(grid.route(start, goal, algorithm="dijkstra").cost)


def test_diagonals_that_are_cheaper_than_straight_steps_zigzag_along_the_line():
    rule = wg.Moves(8, diagonal=0.7)
    for start, goal in pairs(np.random.default_rng(1), 60, 40, 200):
        assert stray(field_of(rule).route(start, goal).cells) <= 1.5, (start, goal)


@pytest.mark.parametrize(("diagonal", "cost"), [(1, 1), (2**0.5, 0)])
@pytest.mark.parametrize("prefer", ["line", "few_turns"])
def test_a_row_does_not_become_a_v(diagonal, cost, prefer):
    costs = np.full((41, 41), float(cost))
    costs[40, 40] = 5
    grid = wg.Grid.from_costs(costs, moves=wg.Moves(8, diagonal=diagonal))
    assert grid.route((1, 20), (39, 20), prefer=prefer).cells == [(x, 20) for x in range(1, 40)]


def taut_line(walls, start, goal, margin):
    """The shortest polyline that keeps out of boxes of cells, each grown by a margin from its
    outermost centres. This is Dijkstra's algorithm on the visibility graph."""
    low, high = np.array(walls)[:, :2] - margin, np.array(walls)[:, 2:] + margin

    def is_clear(a, b):
        with np.errstate(divide="ignore"):
            times = (np.array([low + 1e-9, high - 1e-9]) - a) / np.subtract(b, a)
        enters, leaves = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
        return not (np.maximum(enters, 0) < np.minimum(leaves, 1)).any()

    boxes = np.hstack([low, high]).tolist()
    corners = [(box[i], box[j]) for box in boxes for i in (0, 2) for j in (1, 3)]
    frontier, closed = [(0, [start])], set()
    while (way := heapq.heappop(frontier))[1][-1] != goal:
        length, line = way
        if line[-1] not in closed:
            closed.add(line[-1])
            for point in {*corners, goal} - closed:
                if is_clear(line[-1], point):
                    heapq.heappush(frontier, (length + math.dist(line[-1], point), [*line, point]))
    return way[1]


def slalom(chance, width=90, height=50):
    """Walls that stand out from the top and the bottom, so that there is one way round each."""
    walls, mask, left = [], np.zeros((height, width), bool), 3
    while (left := left + int(chance.integers(3, 14))) < width - 12:
        right, tip = left + int(chance.integers(6)), int(chance.integers(5, height - 5))
        top, bottom = (-1000, tip) if chance.random() < 0.5 else (tip, 1000)
        walls.append((left, top, right, bottom))
        mask[max(top, 0) : bottom + 1, left : right + 1] = True
        left = right
    ends = [(x, int(chance.integers(height))) for x in (0, width - 1)]
    if chance.random() < 0.5:
        walls, mask, ends = [(t, x, b, r) for x, t, r, b in walls], mask.T, [e[::-1] for e in ends]
    return walls, mask, ends[:: chance.choice([1, -1])]


@pytest.mark.parametrize("obstacle", ["wall", "mud", "avoid"])
@pytest.mark.parametrize("rule", SQUARES, ids=repr)
def test_between_walls_a_route_keeps_to_the_taut_line(rule, obstacle):
    """A route through centres can pass a wall at anything from half a cell to a whole one. So
    each of its cells must be near one of the two lines that are taut at those margins."""
    chance = np.random.default_rng(SQUARES.index(rule))
    for _ in range(3):
        walls, mask, (start, goal) = slalom(chance)
        cost = {"wall": wg.WALL, "mud": 1000, "avoid": 1}[obstacle]
        grid = wg.Grid.from_costs(np.where(mask, cost, 1.0), moves=rule)
        cells = grid.route(start, goal, avoid=mask if obstacle == "avoid" else None).cells
        lines = [taut_line(walls, start, goal, margin) for margin in (0.5, 1)]
        assert distance(cells, lines[0] + lines[1][::-1]) <= A_CELL


@pytest.mark.parametrize("engine", ["hierarchy", "wavefront"])
@pytest.mark.parametrize("moves", [4, 8])
def test_the_other_engines_keep_to_the_taut_line_too(moves, engine, monkeypatch):
    monkeypatch.setitem(LOOP_BUDGETS, "short jumps", 4)
    chance, answered = np.random.default_rng(moves), 0
    for _ in range(8):
        walls, mask, (start, goal) = slalom(chance, width=200)
        costs = np.where(mask, wg.WALL, 1.0)
        if engine == "wavefront":  # noise out of reach makes it a map of dense walls
            noise = np.where(chance.random((300, mask.shape[1])) < 0.2, wg.WALL, 1.0)
            costs = np.vstack([costs, np.full_like(costs[:1], wg.WALL), noise])
        grid = wg.Grid.from_costs(costs, moves=moves)
        if engine == "hierarchy":
            grid.prepare()
        route = grid.route(start, goal)
        lines = [taut_line(walls, start, goal, margin) for margin in (0.5, 1)]
        assert distance(route.cells, lines[0] + lines[1][::-1]) <= A_CELL
        answered += route.algorithm == engine
    assert answered


@pytest.mark.parametrize("rule", [wg.Moves(4), wg.Moves(8), wg.Moves.hex()], ids=repr)
def test_among_pillars_a_route_keeps_to_the_line_if_any_cheapest_one_does(rule):
    chance, possible = np.random.default_rng(2), 0
    for start, goal in pairs(chance, 30, 24, 150):
        costs = np.where(chance.random((24, 30)) < 0.06, wg.WALL, 1.0)
        route = wg.Grid.from_costs(costs, moves=rule).route(start, goal)
        if not route or stray(route.cells, rule) <= A_CELL:
            possible += bool(route)
            continue
        line = centres([start, goal], rule)
        for y, x in np.ndindex(costs.shape):
            if distance(centres([(x, y)], rule), line) > 0.999:
                costs[y, x] = 1000 * costs[y, x]
        near = Oracle(costs, rule).best(start, [goal])
        # Only a route that has to go round is allowed to be as cheap and yet further away.
        unhindered = field_of(rule).route(start, goal).cost
        assert near[0] > unhindered + 1e-6, (start, goal)
    assert possible > 50


@pytest.mark.parametrize("rule", [wg.Moves(4), wg.Moves(8), wg.Moves.hex()], ids=repr)
def test_the_line_goes_across_wrapped_edges(rule):
    grid = wg.Grid.from_costs(np.ones((80, 100)), moves=replace(rule, wrap="xy"))
    cells = grid.route((80, 70), (22, 9)).cells
    assert stray([((x + 50) % 100, (y + 40) % 80) for x, y in cells], rule) <= A_CELL


@pytest.mark.parametrize("moves", [4, 8])
def test_every_way_of_asking_gives_the_line(moves):
    grid, start, goal = field_of(moves), (2, 2), (57, 28)
    search = grid.search(start, goal)
    while not search.advance(3):
        pass
    routes = [search.route, *grid.route_many([(start, goal)] * 2)]
    routes += [grid.route(start, goal, within=3), grid.route(start, lambda x, y: (x, y) == goal)]
    grid[goal] = wg.WALL
    routes += [grid.route(start, goal, closest=True), grid.route(start, goal, snap=1)]
    for route in routes:
        assert route.steps > 50
        assert stray(route.cells) <= A_CELL

    cells = grid.route(start, (50, 3), via=[(20, 35)]).cells
    stop = cells.index((20, 35))
    assert max(stray(cells[: stop + 1]), stray(cells[stop:])) <= A_CELL
    assert turns(grid.route(start, (50, 3), via=[(20, 35)], prefer="few_turns").cells) <= 3


@pytest.mark.parametrize("prefer", ["line", "few_turns"])
def test_a_long_route_round_a_wall(prefer):
    costs = np.ones((900, 1500))
    costs[:700, 600] = costs[800:, 1300] = wg.WALL
    route = wg.Grid.from_costs(costs, moves=4).route((0, 0), (1499, 899), prefer=prefer)
    assert route.cost == route.steps == 1499 + 899
    assert np.isfinite(costs[tuple(np.array(route.cells).T[::-1])]).all()
    assert (abs(np.diff(route.cells, axis=0)).sum(axis=1) == 1).all()
    if prefer == "line":
        walls = [(600, -1000, 600, 699), (1300, 800, 1300, 2000)]
        assert distance(route.cells, taut_line(walls, (0, 0), (1499, 899), 1)) <= A_CELL
    else:
        assert turns(route.cells) <= 12


@pytest.mark.parametrize("mud", [False, True])
@pytest.mark.parametrize("rule", SQUARES, ids=repr)
def test_few_turns_on_open_ground_is_an_l(rule, mud):
    grid = field_of(rule, mud=mud)
    most = 2 if mud and rule.diagonal == 2 else 1  # the search may then mix three kinds of step
    for start, goal in pairs(np.random.default_rng(3), 60, 40, 30):
        assert turns(grid.route(start, goal, prefer="few_turns").cells) <= most, (start, goal)


@pytest.mark.parametrize("rule", [wg.Moves(4), wg.Moves(8)], ids=repr)
def test_few_turns_among_pillars_is_the_fewest_unless_the_route_goes_round(rule):
    chance, compared = np.random.default_rng(4), 0
    for start, goal in pairs(chance, 20, 16, 60):
        costs = np.where(chance.random((16, 20)) < 0.1, wg.WALL, 1.0)
        route = wg.Grid.from_costs(costs, moves=rule).route(start, goal, prefer="few_turns")
        if route.cost == pytest.approx(field_of(rule).route(start, goal).cost):
            with_turns, _ = Oracle(costs, rule).best(start, [goal], turn_cost=1e-4)
            assert turns(route.cells) == round((with_turns - route.cost) / 1e-4)
            compared += 1
    assert compared > 20


@given(scenes(shapes=st.tuples(st.integers(1, 16), st.integers(1, 16))), st.booleans())
def test_any_route_stays_legal_and_cheapest_with_true_running_costs(scene, few_turns):
    start, goal, avoid = scene.pick(), scene.pick(), {scene.anywhere()}
    prefer = "few_turns" if few_turns else "line"
    scene.check(scene.grid.route(start, goal, prefer=prefer), start, [goal])
    route = scene.grid.route(start, goal, prefer=prefer, avoid=avoid)
    oracle = scene.oracle(avoid - {start})
    prices = [oracle.cost_of(step) for step in pairwise(route.cells)]
    assert list(route.running_costs[1:]) == pytest.approx(list(np.cumsum(prices)), rel=1e-12)


def test_a_named_algorithm_and_turn_cost_keep_their_own_route():
    grid = field_of(4)
    assert turns(grid.route((2, 2), (57, 28), algorithm="bfs").cells) == 1
    assert turns(grid.route((2, 2), (57, 28), turn_cost=1).cells) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prefer": "line", "algorithm": "astar"}, "astar .* cannot obey prefer"),
        ({"prefer": "few_turns", "turn_cost": 1}, "either prefer or turn_cost"),
        ({"prefer": "straight"}, "line or few_turns, not 'straight'"),
        ({"prefer": ["line"]}, "line or few_turns"),
    ],
)
def test_a_preference_that_cannot_be_met_is_refused(options, message):
    with pytest.raises(wg.WaygridError, match=message):
        field_of(4).route((0, 0), (5, 5), **options)


def test_the_command_line_takes_a_preference(waygrid, tmp_path):
    (tmp_path / "hall.txt").write_text("S.....\n......\n......\n.....G\n")
    for prefer in ("line", "few_turns"):
        output = waygrid("route", str(tmp_path / "hall.txt"), "--prefer", prefer, "--json").output
        assert (turns(json.loads(output)["cells"]) == 1) == (prefer == "few_turns")


@pytest.mark.parametrize("max_cost", [None, 25])  # a small field is kept in another way
@pytest.mark.parametrize("rule", [wg.Moves(16), wg.Moves(16, charge="mean"), *SHOVED], ids=repr)
def test_a_field_s_route_keeps_to_the_line_under_any_rule(rule, max_cost):
    grid = field_of(rule, 400, 200) if max_cost else field_of(rule, 64, 44)
    chance = np.random.default_rng(2)
    for field in (make((30, 20), max_cost=max_cost) for make in (grid.field_from, grid.field_to)):
        again = pickle.loads(pickle.dumps(field))
        for cell in chance.integers(2, (60, 40), size=(25, 2)).tolist():
            if route := field.route(cell):
                assert stray(route.cells, rule) <= A_CELL, cell
                assert again.route(cell) == route


def assert_costs_add_up(grid, route):
    """Bit for bit, as one sum in walking order. An illegal step costs infinity."""
    prices = [grid.cost_of(step) for step in pairwise(route.cells)]
    assert list(route.running_costs) == list(accumulate(prices, initial=0))


@pytest.mark.parametrize("cost", [1, 3, 0.1])
@pytest.mark.parametrize("rule", SQUARES + SHOVED[:4], ids=repr)
def test_long_routes_among_walls_stay_legal_and_cheapest(rule, cost):
    """Thin walls and pillars, far enough apart that lines cross open ground between them."""
    chance = np.random.default_rng(5)
    costs = np.where(chance.random((91, 133)) < 0.01, wg.WALL, cost)
    for x, y in chance.integers((133, 91), size=(12, 2)):
        costs[y, x : x + 25] = costs[x % 91 : x % 91 + 20, y] = wg.WALL
    grid = wg.Grid.from_costs(costs, moves=rule)
    routes = [route for pair in pairs(chance, 133, 91, 12) if (route := grid.route(*pair))]
    assert len(routes) > 6
    for route in routes:
        assert_costs_add_up(grid, route)
        plain = grid.route(route.cells[0], route.cells[-1], algorithm="dijkstra")
        assert route.cost == pytest.approx(plain.cost, rel=1e-9)


@pytest.mark.parametrize("prefer", ["line", "few_turns"])
@pytest.mark.parametrize("moves", [4, 8])
def test_a_route_out_of_a_maze_is_straightened_beyond_it(moves, prefer):
    """The walls of the maze hold every turn, and those of the hall hold none."""
    costs = np.ones((101, 200))
    costs[:, :101] = generate.maze(101, 101).costs
    costs[:, 101] = wg.WALL
    costs[1, 99:102] = 1
    grid = wg.Grid.from_costs(costs, moves=moves)
    y, x = np.argwhere(np.isfinite(costs[:, :10]))[-1].tolist()
    for ends in permutations([(x, y), (190, 60)]):
        route = grid.route(*ends, prefer=prefer)
        assert_costs_add_up(grid, route)
        assert turns([cell for cell in route.cells if cell[0] < 100]) > 20
        in_hall = [cell for cell in route.cells if cell[0] > 101]
        assert stray(in_hall) <= A_CELL if prefer == "line" else turns(in_hall) <= 2


@pytest.mark.parametrize("moves", [4, 8])
def test_a_section_of_many_thousands_of_steps(moves):
    costs = np.ones((70, 20_000))
    costs[20:, 15_000] = wg.WALL
    grid = wg.Grid.from_costs(costs, moves=moves)
    route = grid.route((0, 0), (19_999, 69))
    assert route.cost == grid.cost_of(route.array)
    assert distance(route.cells, [(0, 0), (15_001, 19), (19_999, 69)]) <= A_CELL
