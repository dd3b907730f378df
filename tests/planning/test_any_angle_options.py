"""`avoid`, `stop_at`, `penalty` and `max_cost` on a route at any angle."""

import gc
import math
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import waygrid as wg
from body_oracle import BodyOracle
from waygrid._planning.any_angle.roadmap import Roadmap

BODIES = [{}, {"size": 0.8}, {"size": 2}, {"radius": 0.6}, {"radius": 1.1}, {"margin": 0.3}]


@pytest.mark.parametrize("seed", range(18))
def test_marks_give_the_line_of_an_edited_map_and_leave_no_trace(seed):
    chance, body = np.random.default_rng(seed), BODIES[seed % len(BODIES)]
    costs = np.where(chance.random((70, 80)) < 0.02, wg.WALL, 1.0)
    grid, found = wg.Grid.from_costs(costs, moves=[4, 8, 8, 16][seed % 4]), 0
    for _ in range(6):
        p, q, edited, *near = map(tuple, chance.integers(20, 32, (15, 2)).tolist())
        grid[edited] = chance.choice([1, wg.WALL])
        if chance.random() < 0.2:
            grid.block(edited, (edited[0] + 1, edited[1]))
        options = {
            "avoid": [p, *near[:4]],
            "stop_at": [p, q, *near[4:8]],
            "penalty": [dict.fromkeys(near[8:], 3), chance.random(costs.shape)][chance.integers(2)],
        }
        options = {name: value for name, value in options.items() if chance.random() < 0.6}

        marked, penalty = grid.copy(), options.get("penalty", {})
        if isinstance(penalty, dict):
            for cell, extra in penalty.items():
                marked[cell] += extra
        else:
            marked[:, :] = marked.costs + penalty
        for cell in {*options.get("avoid", ()), *set(options.get("stop_at", ())) - {q}} - {p}:
            marked[cell] = wg.WALL
        line = grid.route_any_angle(p, q, **body, **options)
        assert line == marked.route_any_angle(p, q, **body)
        assert grid.route_any_angle(p, q, **body) == grid.copy().route_any_angle(p, q, **body)
        found += bool(line)
    assert found


def test_a_body_keeps_clear_of_avoided_cells():
    grid, costs = wg.Grid.from_costs(np.ones((9, 12)), moves=8), np.ones((9, 12))
    costs[:5, 6] = wg.WALL
    line = grid.route_any_angle((2, 2), (9, 2), radius=1.2, avoid=np.isinf(costs))
    assert BodyOracle(costs, 1.2).is_safe(line.points)
    assert line.length == pytest.approx(BodyOracle(costs, 1.2).shortest((2, 2), (9, 2)), 0.01)


def test_statuses():
    grid = wg.Grid.from_text(".....")
    for options, status in [
        ({"avoid": [(0, 0)], "stop_at": [(4, 0)]}, "FOUND"),
        ({"avoid": [(4, 0)]}, "GOAL_BLOCKED"),
        ({"stop_at": [(2, 0)]}, "UNREACHABLE"),
        ({"penalty": {(2, 0): wg.WALL}}, "UNREACHABLE"),
        ({"max_cost": 4}, "FOUND"),
        ({"max_cost": 3.999}, "LIMIT"),
        ({"max_cost": 5, "penalty": {(2, 0): 1.5}}, "LIMIT"),
    ]:
        line = grid.route_any_angle((0, 0), (4, 0), **options)
        assert (line.status.name, line.cost) == (status, 4 if line else math.inf), options
    line = grid.route_any_angle((0, 0), (4, 0), size=1, avoid=[(4, 0)], snap=1)
    assert line.points[-1] == pytest.approx((3, 0))


def test_a_penalty_that_overflows_is_not_taken_for_a_wall():
    grid = wg.Grid.from_costs([[1, 1e308, 1]])
    with pytest.raises(wg.WaygridError, match="more than a float"):
        grid.route_any_angle((0, 0), (2, 0), penalty={(1, 0): 1e308})


def test_a_few_marks_that_move_build_no_new_roadmap(monkeypatch):
    build, built = Roadmap._build, []
    monkeypatch.setattr(Roadmap, "_build", lambda *args: built.append(1) or build(*args))
    grid = wg.Grid.from_costs(np.ones((200, 200)), moves=8)
    grid[100, :150] = wg.WALL
    for x in range(20, 30):
        grid[x, 180] = wg.WALL
        assert grid.route_any_angle((5, 5), (190, 5), radius=1.2)
        assert grid.route_any_angle((5, 5), (190, 5), radius=1.2, avoid=[(x, 40), (100, 130 + x)])
    assert len(built) == 2  # one with marks, and one without


def test_threads_each_get_their_own_marks():
    grid = wg.Grid.from_costs(np.ones((40, 40)), moves=8)

    def lowest_point(rows):
        wall = [(20, y) for y in range(rows)]
        return grid.route_any_angle((5, 3), (35, 3), size=2, avoid=wall).array[:, 1].max()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lowest_point, range(5, 35))) == [y + 0.5 for y in range(5, 35)]


def test_roadmaps_go_with_their_grid():
    grid = wg.Grid.from_text(".....\n.....\n..#..\n.....\n.....", moves=4)
    line = grid.route_any_angle((0, 2), (4, 2))
    [kept] = map(weakref.ref, grid._editor.kept.values())
    del grid
    gc.collect()
    assert line
    assert kept() is None
