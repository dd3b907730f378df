"""route_many, cost_matrix and `waygrid batch`, on threads and on a real local cluster."""

import csv
import json
import os
import signal
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from planning.test_overlays_together import batch_question
from strategies import scenes
from waygrid import generate
from waygrid._planning.pairs import threads


def assert_same(grid, pairs, routes):
    for (start, goal), route in zip(pairs, routes, strict=True):
        single = grid.route(start, goal)
        assert (route.status, route.cost) == (single.status, pytest.approx(single.cost, rel=1e-9))
        assert route.cells[:1] + route.cells[-1:] == single.cells[:1] + single.cells[-1:]
        assert grid.cost_of(route.array) == pytest.approx(route.cost, rel=1e-9)


@given(scenes(), st.sampled_from([None, 1, 3]))
def test_results_equal_single_calls(scene, workers):
    starts, goals = ([scene.pick() for _ in range(scene.chance.integers(8))] for _ in range(2))
    pairs = [(start, goal) for start in starts for goal in goals]
    pairs += [(scene.pick(), scene.pick()) for _ in range(5)]
    routes = scene.grid.route_many(iter(pairs), workers)
    assert_same(scene.grid, pairs, routes)
    scene.check(routes[-1], pairs[-1][0], [pairs[-1][1]])
    matrix = scene.grid.cost_matrix(starts, goals, workers)
    assert matrix.shape == (len(starts), len(goals))
    assert matrix.ravel() == pytest.approx([route.cost for route in routes[:-5]], rel=1e-9)


@pytest.mark.parametrize("order", [1, -1])
def test_a_common_end_is_shared_only_where_that_pays(order):
    grid = generate.hills(120, 120, moves=8)
    far = [((3, 3), (110, y))[::order] for y in range(40)]
    near = [((60, 60), (61, y))[::order] for y in range(58, 63)]
    routes = grid.route_many(far + near)
    assert_same(grid, far + near, routes)
    assert [route.algorithm for route in routes].count("dijkstra") == len(far) - 2


def open_pairs(grid, count):
    cells = np.argwhere(np.isfinite(grid.costs.T))
    return cells[np.random.default_rng(0).choice(len(cells), (count, 2), replace=False)]


def details(routes):
    return [(route.status, route.algorithm, route.cost, route.cells) for route in routes]


@pytest.mark.parametrize("moves", [4, 8])
def test_a_hierarchy_answers_within_the_batch(moves, monkeypatch):
    grid = generate.cave(131, 101, moves=moves)
    grid[100, :] = wg.WALL
    grid.prepare()
    pairs = open_pairs(grid, 300)
    pairs[100:, 0] = pairs[0, 0]
    expected = [grid.route(*pair) for pair in pairs]
    assert {route.algorithm for route in expected} == {"hierarchy", "jps"}  # some have no route
    monkeypatch.delattr(threads, "solve")
    monkeypatch.delattr(threads, "grow_tree")
    assert details(grid.route_many(pairs, 2)) == details(expected)
    costs = grid.cost_matrix(pairs[:3, 0], pairs[:3, 1])
    assert costs.diagonal() == pytest.approx([route.cost for route in expected[:3]], rel=1e-9)


@pytest.mark.parametrize("make", [generate.cave, generate.maze])
def test_what_a_hierarchy_cannot_answer_is_searched_for(make):
    grid = make(131, 101, moves=8)
    grid.prepare()
    pairs, marks = np.split(open_pairs(grid, 64), [60])
    starts, goals = pairs[:8, 0], pairs[:3, 1]
    for options in {"avoid": marks[:, 0]}, {"stop_at": starts}, {"max_cost": 90}:
        costs = [[grid.route(start, goal, **options).cost for goal in goals] for start in starts]
        np.testing.assert_allclose(grid.cost_matrix(starts, goals, **options), costs, rtol=1e-9)
    grid[grid.route(*pairs[0]).cells[9]] = wg.WALL
    grid[grid.route(*pairs[1]).cells[9]] = 3
    expected = [grid.route(*pair) for pair in pairs]
    assert {route.algorithm for route in expected if route} > {"hierarchy"}
    assert details(grid.route_many(pairs, 2)) == details(expected)


@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()], ids=repr)
@pytest.mark.parametrize("is_maze", [False, True])
def test_routes_that_a_wavefront_takes_over_are_those_of_route(moves, is_maze):
    noise = np.random.default_rng(0).random((101, 131)) < 0.3
    grid = wg.Grid.from_walls(
        np.isinf(generate.maze(131, 101).costs) if is_maze else noise, moves=moves
    )
    pairs = open_pairs(grid, 100)
    expected = [grid.route(*pair) for pair in pairs]
    assert sum(route.algorithm == "wavefront" for route in expected) > 50
    assert details(grid.route_many(pairs, 2)) == details(expected)


def test_a_field_is_shared_for_costs_sooner_than_for_routes(monkeypatch):
    grid, fields = generate.cave(200, 200, moves=8), []
    starts, goals = open_pairs(grid, 200).transpose(1, 0, 2)
    grow_tree = threads.grow_tree
    monkeypatch.setattr(threads, "grow_tree", lambda *query: fields.append(1) or grow_tree(*query))
    grid.route_many([(starts[0], goal) for goal in goals])
    assert not fields
    grid.cost_matrix(starts[:1], goals)
    assert fields


@pytest.mark.parametrize("last_goal", [(3, 3), (99, 98)])
def test_whether_a_field_is_shared_does_not_depend_on_earlier_questions(last_goal):
    grid = wg.Grid.from_costs(np.ones((100, 100)), moves=8)
    grid[50, :] = wg.WALL
    grid[::3, 40::3] = wg.WALL
    goals = [(99, 99), *((x, y) for x in range(5, 30, 4) for y in range(5, 30, 4)), last_goal]
    pairs = [((0, 0), goal) for goal in goals]
    before = [(route.algorithm, route.cells) for route in grid.route_many(pairs)]
    grid.regions()
    assert [(route.algorithm, route.cells) for route in grid.route_many(pairs)] == before


def test_failures_soon_stop_taking_time():
    grid = generate.hills(100, 100)
    grid[50, :] = wg.WALL
    routes = grid.route_many([((0, y), (99, y)) for y in range(100)], workers=1)
    assert {route.status for route in routes} == {wg.Status.UNREACHABLE}
    assert sum(route.expanded == 0 for route in routes) > 50


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.route_many([((0, 0), (1, 0)), ((0, 0), (5, 0))]), "pair 1: the goal"),
        (lambda g: g.route_many([(0, 0, 1)]), "pair 0 must be"),
        (lambda g: g.route_many(7), "list of .start, goal."),
        (lambda g: g.route_many([], workers=0), "from 1 up"),
        (lambda g: g.route_many([], client="there"), "dask.distributed.Client"),
        (lambda g: g.cost_matrix([(0, 0)], [(0, 1)]), "off the"),
        (lambda g: g.route_many([((0, 0), (2, 0))]), "more than a float"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wg.WaygridError, match=message):
        call(wg.Grid.from_costs([[1e308] * 3]))


def test_a_cluster_takes_penalties_zones_and_a_ring(client):
    grid, pairs, options = batch_question()
    expected = [grid.route(*pair, **options) for pair in pairs]
    assert grid.route_many(pairs, client=client, **options) == expected


def test_a_cluster_gives_the_same_answers(client):
    grid = generate.cave(60, 60, moves=8)
    grid.link((0, 0), (59, 59), 2)
    grid.prepare()
    pairs = np.random.default_rng(0).integers(60, size=(200, 2, 2))
    assert_same(grid, pairs, grid.route_many(pairs, client=client))
    ends = pairs[:7, 0], pairs[:30, 1]
    np.testing.assert_allclose(grid.cost_matrix(*ends, client=client), grid.cost_matrix(*ends))
    assert grid.route_many([], client=client) == []


def test_nothing_is_lost_when_a_worker_is_killed(client):
    grid = generate.hills(300, 300)
    grid[:, :] = grid.costs + np.random.default_rng(0).random((300, 300))
    pairs = np.random.default_rng(0).integers(300, size=(2000, 2, 2))
    workers, killed, finished = client.run(os.getpid), [], threading.Event()

    def kill_one_that_holds_results():
        while not killed and not finished.is_set():
            for address, keys in client.has_what().items():
                if not killed and any(key.startswith("_solve") for key in keys):
                    os.kill(workers[address], signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
                    killed.append(address)
            time.sleep(0.005)

    killer = threading.Thread(target=kill_one_that_holds_results)
    killer.start()
    try:
        routes = grid.route_many(pairs, client=client)
    finally:
        finished.set()
        killer.join()
    assert killed
    assert [route.cost for route in routes] == pytest.approx(
        [route.cost for route in grid.route_many(pairs)], rel=1e-9
    )
    client.wait_for_workers(2)


def results(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_batch_on_a_cluster(client, waygrid, write, tmp_path):
    table, out = write("pairs.csv", "2,1,3,4\n"), tmp_path / "out.csv"
    result = waygrid("batch", "yard", table, "--out", out, "--scheduler", client.scheduler.address)
    assert (result.exit_code, results(out)[0]["cost"]) == (0, "7.0")


@pytest.mark.parametrize(
    "content",
    [
        "2,1,3,4\n0,0,2,0\n",
        "My pairs\r\n\r\nx1;y1;x2;y2\r\n2;1;3;4\r\n;;;\r\n0,0;0;2,0;0;\r\n".encode("utf-16"),
        '\ufeffid,Goal_X,Goal_Y,Start_X,Start_Y\n"a, b",3,4,2,1\n7,2,0,0,0',
        "from row\tfrom col\tto row\tto col\n1\t2\t4\t3\n0\t0\t0\t2\n",
        "  2 1   3 4\r0 0 2 0 ",
        "(2, 1), (3, 4)\n(0, 0), (2, 0)",
    ],
)
def test_batch_reads_pairs_as_people_save_them(content, waygrid, write, tmp_path):
    out = tmp_path / "out.CSV"
    assert waygrid("batch", "yard", write("pairs.csv", content), "--out", out).exit_code == 0
    assert [(row["start_x"], row["cost"]) for row in results(out)] == [("2", "7.0"), ("0", "2.0")]


def test_a_bad_row_is_reported_and_loses_no_other(waygrid, write, tmp_path):
    rows = ["2,1,3,4", "=1+1,1,3,4", "2,1,9,9", "2,1,4,4", "2.5,1,3,4", "2,1,3", *["0,0,0,1"] * 300]
    table, out = write("pairs.csv", "\n".join(rows)), write("out.csv", "old")
    result = waygrid("batch", "yard", table, "--out", out, "--workers", 2, "--prepare")
    assert result.exit_code == 2
    assert "line 3: the goal (9, 9) is off" in result.output
    assert "301 routes, 1 with no route, 4 bad rows" in result.output
    found = results(out)
    assert [int(row["line"]) for row in found] == list(range(1, 307))
    assert [row["status"] for row in found[:4]] == ["FOUND", "BAD_ROW", "BAD_ROW", "GOAL_BLOCKED"]
    assert found[1]["error"].startswith("expected")


def test_batch_in_world_coordinates_to_json_lines(waygrid, write, tmp_path):
    grid = wg.Grid.from_costs([[1, 2, 3]], placement=wg.Placement((10, 0, 100, 0, 10, 0)))
    grid.save(tmp_path / "map.waygrid")
    table, out = write("pairs.csv", "101.5,5,125,5"), tmp_path / "out.jsonl"
    waygrid("batch", tmp_path / "map.waygrid", table, "--world", "--out", out)
    record = json.loads(out.read_text())
    assert (record["start_x"], record["cost"], record["cells"][-1]) == (101.5, 5, [2, 0])


@pytest.mark.parametrize(
    ("content", "out", "message"),
    [
        ("x,y,x,y\n", "out.csv", "no rows of numbers"),
        ("0,0,1,1", "pairs.csv", "cannot replace it"),
        ("0,0,1,1", "out.xls", ".csv or .jsonl"),
        ("0,0,1,1", "no/out.csv", "No such file"),
    ],
)
def test_batch_refusals_write_nothing(content, out, message, waygrid, write, tmp_path):
    table = write("pairs.csv", content)
    result = waygrid("batch", "yard", table, "--out", tmp_path / out)
    assert result.exit_code == 2
    assert message in result.output
    assert (list(tmp_path.iterdir()), table.read_text()) == ([table], content)


def some_options(scene):
    cells = [scene.anywhere() for _ in range(3)]
    return [
        {"algorithm": "bfs"},
        {"avoid": cells, "closest": True},
        {"within": 1, "max_cost": 6},
        {"via": cells[:1], "snap": 2, "turn_cost": 0.5},
        {"max_expanded": 5, "avoid": scene.costs == 5},
    ]


@settings(max_examples=60)
@given(scenes())
def test_with_options_each_route_is_the_one_that_route_gives(scene):
    scene.edit()
    pairs = [(scene.pick(), scene.pick()) for _ in range(6)]
    for workers, options in enumerate(some_options(scene), 1):
        expected = [scene.grid.route(*pair, **options) for pair in pairs]
        routes = scene.grid.route_many(pairs, workers, **options)
        assert [(r, r.snapped) for r in routes] == [(r, r.snapped) for r in expected]


def test_options_are_read_once_and_checked_even_with_no_pairs():
    grid = wg.Grid.from_text("...\n...")
    routes = grid.route_many([((0, 0), (2, 0))] * 3, avoid=(cell for cell in [(1, 0)]))
    assert [route.cost for route in routes] == [4] * 3
    with pytest.raises(wg.WaygridError, match="unknown option 'speed'"):
        grid.route_many([], speed=2)
    with pytest.raises(wg.WaygridError, match="off the 3 x 2 map"):
        grid.route_many([((0, 0), (2, 0))] * 9, 2, avoid=[(9, 9)])


def test_options_on_a_cluster_know_a_live_grid_s_real_walls(client):
    grid = wg.Grid.from_text("#...........", cell_size=2)
    robot = grid.inflated(1, live=True)
    grid[2, 0] = wg.WALL
    pairs = [((x, 0), (9, 0)) for x in range(12)]
    options = {"snap": 4, "avoid": {"ogre": (10, 0)}.values()}
    routes = robot.route_many(pairs, client=client, **options)
    expected = [robot.route(*pair, **options) for pair in pairs]
    assert [(r, r.snapped, r.points) for r in routes] == [
        (r, r.snapped, r.points) for r in expected
    ]
    assert routes[1].status is wg.Status.START_BLOCKED
    assert wg.draw(routes[5]).size == wg.draw(expected[5]).size


def test_a_volume_gets_the_same_answers(client):
    house = wg.Grid3D.from_costs(np.ones((2, 3, 4)), moves=8, spacing=(1, 2, 3))
    house.link((3, 2, 0), (3, 2, 1), 5)
    ends, options = [(0, 0, 0), (0, 0, 1)], {"avoid": [(1, 1, 1)], "penalty": house.costs}
    assert house.route_many([ends], client=client, **options) == [house.route(*ends, **options)]
    assert house.cost_matrix(ends, ends, client=client)[0, 1] == house.route(*ends).cost
