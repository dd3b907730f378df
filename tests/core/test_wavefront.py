"""The wavefront: its routes against the oracle, its fields against sweeps, and when it is used."""

import math

import numpy as np
import pytest

import waygrid as wg
from oracle import Oracle
from strategies import CORNERS, LAYOUTS
from waygrid import generate
from waygrid._core.call.engines import LOOP_BUDGETS
from waygrid._core.crowd.distances import typical_scale
from waygrid._core.crowd.tables import Tables
from waygrid._core.map.neighborhoods import corners_and_islands
from waygrid._core.sweep.sweep import Sweep
from waygrid._core.wavefront.detours import Detours
from waygrid._core.wavefront.field import spread_field
from waygrid._core.wavefront.waves import Waves
from waygrid._planning import algorithms, solving, sweeps
from waygrid._planning.query import read_query
from waygrid._planning.tree import field_query

from .test_threads import interrupt

FIELD_RULES = [
    wg.Moves(4),
    *(wg.Moves(8, corners, diagonal=d) for corners in CORNERS for d in (2**0.5, 1, 1.1, 1.9)),
    *map(wg.Moves.hex, LAYOUTS),
]
RULES = [*FIELD_RULES, wg.Moves(8, diagonal=2), wg.Moves(8, "one", diagonal=1.01)]


def questions(rule, count, most_side):
    """Random maps of noise or of a maze with gaps, each with a way to pick an open cell."""
    chance = np.random.default_rng(RULES.index(rule))
    for seed in range(count):
        width, height = chance.integers(1, most_side, 2).tolist()
        is_open = chance.random((height, width)) > chance.choice([0, 0.1, 0.25, 0.4])
        if seed % 4 == 3:
            maze = generate.maze(width, height, seed=seed, corridor=1 + seed % 3)
            is_open = (maze.costs < wg.WALL) | (chance.random((height, width)) < 0.02)
        is_open[height // 2, width // 2] = True
        cost, cells = chance.choice([1, 0.1, 3.7]), np.argwhere(is_open.T)
        grid = wg.Grid.from_costs(np.where(is_open, cost, wg.WALL), moves=rule)
        picks = [tuple(cell) for cell in chance.choice(cells, 12).tolist()]
        options = {"avoid": picks[4:]} if seed % 3 == 1 else {}
        if seed % 5 == 2:
            options["max_cost"] = cost * chance.integers(40)
        yield grid, picks[0], picks[1 : 4 if seed % 7 == 6 else 2], options


def searches(terrain, query):
    yield Waves(terrain, query, True)
    if len(query.goals) == 1:
        yield Waves(terrain, query, False)
        if terrain.moves.count == 4:
            yield Detours(terrain, query)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_each_search_agrees_with_the_oracle_however_it_is_sliced(rule):
    found = 0
    for grid, start, goals, options in questions(rule, 100 if rule.count == 4 else 24, 36):
        terrain = grid._editor.terrain
        query = read_query(terrain, start, goals, "wavefront", options)
        if query.blocked_end(terrain):
            continue
        oracle = Oracle(grid.costs, rule, avoid=set(options.get("avoid", ())) - {start})
        cost, _ = oracle.best(start, set(goals)) or (math.inf, 0)
        if cost > options.get("max_cost", math.inf) * (1 + 1e-12):
            cost = math.inf
        for search in searches(terrain, query):
            while search.advance(20) is None:
                pass
            assert search.result.cost == pytest.approx(cost, rel=1e-9)
            if cost < math.inf:
                path = np.frombuffer(search.result.path, np.int32).reshape(-1, 2)
                cells = list(map(tuple, path.tolist()))
                assert (cells[0], cells[-1] in goals) == (start, True)
                assert oracle.cost_of(cells) == pytest.approx(cost, rel=1e-9)
                found += 1
    assert found > 10


@pytest.mark.parametrize("rule", FIELD_RULES, ids=repr)
def test_a_field_has_the_very_bits_of_a_sweep(rule):
    for grid, start, others, options in questions(rule, 30, 150):
        terrain = grid._editor.terrain
        sources = [y * grid.width + x for x, y in (start, start, *others[1:])]
        query = field_query(terrain, np.array(sources, np.uint32))
        marked = read_query(terrain, start, start, "auto", options)
        query.overlay, query.max_cost, query.requested = marked.overlay, marked.max_cost, "sweep"
        assert algorithms.choose_for_field(terrain, query) == ("wavefront",)
        wave, sweep = spread_field(terrain, query), Sweep(terrain, query)
        assert sweeps.finish(sweep, terrain)
        assert (wave.apply_limit(), wave.reached) == (sweep.apply_limit(), sweep.reached)
        assert bytes(wave.keep_costs()) == bytes(sweep.keep_costs())


@pytest.mark.parametrize("moves", [4, 8])
def test_a_small_field_on_a_large_map_reads_no_cost_of_an_earlier_one(moves):
    """Its store is filled only as far as the wave comes, and is used again."""
    costs = np.full((700, 900), wg.WALL)
    costs[350, 20:880] = costs[20:680, 450] = 1
    grid = wg.Grid.from_costs(costs, moves=moves)
    for source in (20, 350), (450, 679), (879, 350):
        field = grid.field_from(source)
        x, y = np.argwhere(costs.T == 1).T
        by_middle = abs(source[0] - 450) + abs(source[1] - 350) + abs(x - 450) + abs(y - 350)
        direct = abs(x - source[0]) + abs(y - source[1])
        expected = np.where((x == source[0]) | (y == source[1]), direct, by_middle)
        assert field.costs[y, x].tolist() == expected.tolist()


def test_sweeps_hand_a_large_winding_field_over_to_the_wavefront(monkeypatch):
    monkeypatch.setattr(algorithms, "_CELLS_AND_CELLS_PER_CORNER", [(math.inf, 1)])
    grid = generate.maze(300, 300, corridor=2)
    terrain = grid._editor.terrain
    query = field_query(terrain, 0)
    assert algorithms.choose_for_field(terrain, query) == ("sweep", "wavefront")
    assert not sweeps.finish(Sweep(terrain, query), terrain)
    assert grid.field_from((0, 0))[298, 298] == grid.route((0, 0), (298, 298)).cost


def far_pair(grid):
    labels = grid.copy().regions()
    cells = np.argwhere(np.bincount(labels[labels > 0]).argmax() == labels.T).tolist()
    return tuple(cells[0]), tuple(cells[-1])


HEXAGONS = wg.Moves.hex("even-q")


@pytest.mark.parametrize(
    ("grid", "wavefront"),
    [
        (generate.noise(131, 99, walls=0.25), "by detours"),
        (generate.noise(131, 99, walls=0.25, moves=8), "aimed"),
        (generate.rooms(131, 99, room=5), "by detours"),
        (generate.maze(131, 99), "from both ends"),
        (generate.maze(131, 99, moves=8), "from both ends"),
        (generate.cave(131, 99, moves=HEXAGONS), "aimed"),
        (generate.rooms(131, 99, moves=8), None),
        (generate.maze(131, 99, corridor=4), None),
        (generate.cave(131, 99), None),
    ],
)
def test_auto_hands_a_long_route_over_where_jumps_are_short(grid, wavefront):
    start, goal = far_pair(grid)
    terrain = grid._editor.terrain
    query = read_query(terrain, start, goal, "auto", {})
    assert algorithms.choose_wavefront(terrain, query) == wavefront
    route = grid.route(start, goal)
    assert route.algorithm == ("wavefront" if wavefront else "jps")
    assert route.cost == pytest.approx(grid.route(start, goal, algorithm="dijkstra").cost)
    assert route.cost == grid.cost_of(route.cells)
    assert grid.route_many([(start, goal)]) == [route]
    assert grid.route(start, goal, max_cost=route.cost) == route
    assert grid.route(start, goal, max_cost=route.cost - 0.01).status == wg.Status.LIMIT
    round_it = grid.route(start, goal, avoid=route.cells[-9:-8], algorithm="dijkstra")
    assert grid.route(start, goal, avoid=route.cells[-9:-8]).cost == pytest.approx(round_it.cost)


def test_a_route_that_leaves_the_noise_goes_back_to_jumps(monkeypatch):
    grid, ends = generate.noise(500, 400, walls=0.3, moves=8), ((40, 350), (495, 350))
    grid[:, 250:] = 1
    grid[250, 270:] = wg.WALL
    grid[100:400:7, 300] = wg.WALL  # so that the loop does not finish within its first budget
    waves = []
    engines = Detours, lambda *given: waves.append(Waves(*given)) or waves[-1]
    monkeypatch.setattr(solving, "_wavefronts", lambda: engines)
    monkeypatch.setitem(LOOP_BUDGETS, "short jumps", 12)
    route = grid.route(*ends)
    assert [wave.has_given_up for wave in waves] == [True]
    assert (route.status, route.algorithm) == (wg.Status.FOUND, "jps")
    assert route.cost == pytest.approx(grid.route(*ends, algorithm="astar").cost)


def test_a_path_can_be_read_where_the_search_ends_among_ties():
    """With a diagonal of 2 the heuristic is a hair too high, and some gains are not passed on."""
    chance = np.random.default_rng(18)
    is_open = chance.random((60, 60)) > chance.choice([0.05, 0.1, 0.2, 0.3])
    grid = wg.Grid.from_walkable(is_open, moves=wg.Moves(8, diagonal=2))
    route = grid.route((27, 29), (31, 52), algorithm="wavefront")
    assert grid.cost_of(route.cells) == grid.route((27, 29), (31, 52), algorithm="astar").cost


@pytest.mark.parametrize("options", [{"max_cost": 500}, {"algorithm": "wavefront"}])
def test_there_may_be_no_goal(options):
    assert generate.maze(131, 99).route((0, 0), [], **options).status == wg.Status.UNREACHABLE


@pytest.mark.parametrize("search", [Detours, lambda *given: Waves(*given, True)])
def test_a_search_refuses_uneven_ground(search):
    terrain = wg.Grid.from_text(".~.")._editor.terrain
    with pytest.raises(ValueError, match="uniform ground"):
        search(terrain, read_query(terrain, (0, 0), (2, 0), "auto", {}))


def test_many_goals_do_not_spread_while_the_start_has_the_smaller_wave(monkeypatch):
    monkeypatch.setitem(LOOP_BUDGETS, "short jumps", 12)
    grid = generate.maze(301, 301)
    goals = np.argwhere(grid.costs.T == 1)[5000::20]
    route = grid.route((0, 0), goals)
    assert route.algorithm == "wavefront"
    assert route.cost == grid.route((0, 0), goals, algorithm="dijkstra").cost
    assert route.expanded < 2 * len(goals)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_a_crowds_tables_are_those_of_dijkstra(rule):
    """Tolls, even of 0, rule the wave out."""
    for grid, start, (goal, *_), _ in questions(rule, 8, 50):
        terrain, scale = grid._editor.terrain, typical_scale(grid._editor.terrain)
        goals = np.array([y * grid.width + x for x, y in (start, goal)], np.int32)
        tables = Tables(terrain, goals, scale, 2, None)
        plain = Tables(terrain, goals, scale, 2, np.zeros(terrain.size * rule.count, np.uint16))
        assert not plain.uses_wave
        if rule.count != 8 or not 1 < rule.diagonal < 1.1:
            is_between = rule.count == 8 and 1 < rule.diagonal < 2
            assert tables.uses_wave == (rule.count == 6 or is_between)
        for cell in range(terrain.size):
            cells = np.full(2, cell, np.int32)
            assert tables.from_cells(cells) == plain.from_cells(cells)


def test_a_crowds_steps_on_hexagons_are_counted_by_a_wave():
    grid = generate.cave(61, 47, moves=HEXAGONS)
    start, goal = far_pair(grid)
    cells = np.array([y * grid.width + x for x, y in (start, goal)], np.int32)
    tables = Tables(grid._editor.terrain, cells, 0, 2, None)
    assert tables.uses_wave
    assert tables.from_cells(cells[::-1].copy()) == [grid.route(start, goal).cost] * 2


@pytest.mark.parametrize("options", [{}, {"max_cost": 3000}])
def test_a_winding_field_with_a_negative_start_has_the_very_bits_of_a_sweep(options):
    grid = wg.Grid.from_costs(generate.maze(301, 301).costs * 0.7)
    terrain = grid._editor.terrain
    query = field_query(terrain, np.array([0], np.uint32))
    query.start_costs, query.max_cost = np.array([-3.3]), options.get("max_cost", math.inf)
    assert not sweeps.finish(Sweep(terrain, query), terrain)
    query.requested = "sweep"  # which never hands over
    sweep = Sweep(terrain, query)
    assert sweeps.finish(sweep, terrain)
    sweep.apply_limit()
    assert grid.field_from({(0, 0): -3.3}, **options).costs.tobytes() == bytes(sweep.keep_costs())


@pytest.mark.parametrize("moves", [4, 8, HEXAGONS], ids=repr)
def test_the_route_follows_from_the_map_and_not_from_its_history(moves):
    chance = np.random.default_rng(0)
    grid = generate.noise(75, 61, walls=0.2, moves=moves)
    for _ in range(60):
        x, y = chance.integers(55, size=2).tolist()
        held = grid.costs if x % 2 else None  # which makes the edit copy the tables
        grid[x : x + 1 + x % 19, y : y + 1 + y % 2] = chance.choice([1, 1, wg.WALL])
        grid[0, 0] = grid[74, 60] = 1
        fresh = wg.Grid.from_costs(grid.costs, moves=moves)
        for options in {}, {"algorithm": "wavefront"}:
            ours, theirs = (each.route((0, 0), (74, 60), **options) for each in (grid, fresh))
            assert (ours, ours.algorithm) == (theirs, theirs.algorithm)
        counts = [corners_and_islands(each._editor.terrain) for each in (grid, fresh)]
        assert counts[0] == counts[1]
        del held


def test_islands_are_the_walls_that_stand_free_less_the_components():
    grid = wg.Grid.from_text("""
        .......#.
        .#..##.#.
        .....#.#.
        .......#.
    """)
    assert corners_and_islands(grid._editor.terrain) == (2, 2 - 2)


def test_a_walled_in_goal_is_found_out_early():
    grid = generate.noise(900, 900, walls=0.2, moves=8)
    grid[:4, :4], grid[890:893, 890:893] = 1, wg.WALL
    grid[891, 891] = 1
    route = grid.route((0, 0), (891, 891))
    assert (route.status, route.algorithm) == (wg.Status.UNREACHABLE, "jps")
    assert 1000 < route.expanded < 100_000


@pytest.mark.parametrize("from_both_ends", [False, True])
def test_a_long_search_lets_go_of_the_gil_and_hears_ctrl_c(switch_interval, ctrl_c, from_both_ends):
    switch_interval(1000)
    grid = wg.Grid.from_costs(np.ones((3000, 3000)), moves=8)
    grid[1500, 1:] = wg.WALL
    terrain = grid._editor.terrain
    query = read_query(terrain, (0, 2999), (2999, 2999), "wavefront", {})
    search = Waves(terrain, query, from_both_ends)
    interrupt(lambda: search.advance(10**9))
    assert search.result is None
    assert search.advance(10**9).cost == pytest.approx(grid.route((0, 2999), (2999, 2999)).cost)


def test_and_so_does_a_field(switch_interval, ctrl_c):
    switch_interval(1000)
    grid = wg.Grid.from_costs(np.ones((4000, 4000)))
    terrain = grid._editor.terrain
    interrupt(lambda: spread_field(terrain, field_query(terrain, 0)))
    assert grid.field_from((0, 0), max_cost=20)[10, 10] == 20
