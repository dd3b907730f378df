"""Small volumes whose answers can be worked out by hand."""

import math
import pickle
from itertools import permutations

import numpy as np
import pytest

import waygrid as wg

INF, ROOT_2, ROOT_3 = math.inf, math.sqrt(2), math.sqrt(3)


def drawn(rows):
    return wg.Grid.from_text(rows.replace("/", "\n")).costs


def side_view(rows, **walker):
    """A platformer, with its top row first."""
    return wg.Grid3D.from_costs(drawn(rows)[::-1, None], moves=wg.Walk(**walker))


@pytest.mark.parametrize("axes", list(permutations(range(3))))
@pytest.mark.parametrize(
    ("rows", "moves", "start", "goal", "cost", "steps"),
    [
        (".../.9./...", 6, (0, 1), (2, 1), 4, 4),
        (".#./...", 6, (0, 0), (2, 0), 4, 4),
        (".", 6, (0, 0), (0, 0), 0, 0),
        ("...../####.", 6, (0, 0), (4, 1), 5, 5),
        ("...../.###./*****", 6, (0, 0), (4, 0), 3, 8),
        ("...../*****/*****", 6, (0, 1), (4, 1), 0, 4),
        ("...../...../.....", 26, (0, 1), (4, 1), 4, 4),
        (".#/#.", 18, (0, 0), (1, 1), INF, 0),
        (".#/#.", wg.Moves(26, "one"), (0, 0), (1, 1), INF, 0),
        (".#/#.", wg.Moves(26, "always"), (0, 0), (1, 1), ROOT_2, 1),
    ],
)
def test_a_flat_map_in_any_plane(axes, rows, moves, start, goal, cost, steps):
    grid = wg.Grid3D.from_costs(drawn(rows)[None].transpose(axes), moves=moves)
    start, goal = (tuple((0, y, x)[axis] for axis in axes[::-1]) for x, y in (start, goal))
    for route in grid.route(start, goal), grid.field_to(goal).route(start):
        assert (route.cost, route.steps) == (cost, steps)


@pytest.mark.parametrize(
    ("walls", "costs"),
    [
        ([], [ROOT_3] * 3),
        ([(1, 0, 0)], [1 + ROOT_2, ROOT_3, ROOT_3]),
        ([(1, 0, 0), (0, 1, 0), (1, 0, 1)], [3, ROOT_3, ROOT_3]),
        ([(1, 0, 0), (0, 1, 0), (1, 0, 1), (0, 1, 1)], [INF, INF, ROOT_3]),
    ],
)
def test_a_flyer_across_a_cube(walls, costs):
    for corners, cost in zip(("never", "one", "always"), costs, strict=True):
        grid = wg.Grid3D.from_costs(np.ones((2, 2, 2)), moves=wg.Moves(26, corners))
        for wall in walls:
            grid[wall] = wg.WALL
        assert grid.route((0, 0, 0), (1, 1, 1)).cost == pytest.approx(cost)


@pytest.mark.parametrize(
    ("rows", "walker", "there", "back"),
    [
        ("../.#/##", {}, 1, 1),  # its head is above the map
        ("#./../.#/##", {}, INF, INF),  # it has no room to rise, or to lean out
        ("#./../.#/##", {"height": 1}, 1, 1),
        ("../.#/.#/##", {}, INF, 1),
        ("../.#/.#/##", {"climb": 2, "drop": 1}, 1, INF),
        (".../#.#", {}, INF, INF),  # nothing bears it below the map
        (".../#5#/###", {}, 6, 6),
    ],
)
def test_a_walker_from_end_to_end(rows, walker, there, back):
    grid = side_view(rows, **walker)
    left, right = ((x, 0, int(np.isfinite(grid[x, 0, :]).argmax())) for x in (0, grid.width - 1))
    assert (grid.route(left, right).cost, grid.route(right, left).cost) == (there, back)
    assert (grid.reachable(left, right), grid.reachable(right, left)) == (there < INF, back < INF)
    assert (grid.region_of(left) == grid.region_of(right)) == (min(there, back) < INF)


def test_a_walker_cannot_stand_in_the_air_or_on_an_avoided_cell():
    grid, ends = side_view(".../.../###", height=1), [(0, 0, 1), (2, 0, 1)]
    assert grid.route((0, 0, 2), ends[1]).status is wg.Status.START_BLOCKED
    assert grid.route(ends[0], (2, 0, 2)).status is wg.Status.GOAL_BLOCKED
    assert grid.route((0, 0, 2), (2, 0, 2), snap=1).snapped == {
        (x, 0, 2): (x, 0, 1) for x in (0, 2)
    }
    assert not grid.route(*ends, avoid=[(1, 0, 1)])
    assert grid.regions(avoid=[(1, 0, 1)])[:, 0].tolist() == [[0, 0, 0], [1, 0, 2], [0, 0, 0]]


@pytest.mark.parametrize("moves", [4, 8, 16, wg.Moves.hex(), wg.Moves(8, wrap="xy")], ids=repr)
def test_ranges_stay_on_one_floor(moves):
    house = wg.Grid3D.from_costs(np.ones((3, 2, 2)), moves=moves)
    house[:, :, 1] = wg.WALL
    assert house.route((0, 0, 0), (0, 0, 1), within=9).status is wg.Status.GOAL_BLOCKED
    assert house.route((0, 0, 1), (0, 0, 2), snap=9).status is wg.Status.START_BLOCKED
    assert house.field_to((0, 0, 1), within=9, snap=9).cells() == []
    assert {z for _, _, z in house.field_to((0, 1, 0), within=9).cells()} == {0}


def test_the_closest_cell_is_on_the_goals_floor_however_far_along_it():
    house = wg.Grid3D.from_costs(
        np.ones((2, 1, 30)), moves=wg.Moves.staggered(count=8, corners="always")
    )
    house.link((0, 0, 0), (0, 0, 1), 1)
    house[1:, 0, 1] = wg.WALL
    assert house.route((29, 0, 0), (29, 0, 1), closest=True).cells[-1] == (0, 0, 1)


@pytest.mark.parametrize("side", [2.0**-39, 2.0**39])
@pytest.mark.parametrize("moves", [6, 26, 16, wg.Moves.hex(), wg.Walk(8, height=1)], ids=repr)
def test_tiny_and_huge_voxels_only_scale_the_costs(moves, side):
    costs = np.random.default_rng(0).choice([1, 1, 1, 3, INF], (9, 10, 11))
    costs[0], costs[1, 0, 0] = INF, 1
    usual, scaled = (wg.Grid3D.from_costs(costs, moves=moves, spacing=s) for s in (1, side))
    expected = usual.field_from((0, 0, 1)).costs * side
    np.testing.assert_allclose(scaled.field_from((0, 0, 1)).costs, expected, rtol=1e-9)
    furthest = usual.field_from((0, 0, 1)).cells()[-1]
    assert scaled.route((0, 0, 1), furthest).cost / expected[furthest[::-1]] == pytest.approx(1)


def test_a_flyer_goes_on_past_a_cost_so_large_that_later_steps_add_nothing():
    floors = [".~#.../.~..../#~....", ".~..../.~..../.~....", ".~..../#~..../#~.#.."]
    costs = np.array([drawn(rows) for rows in (*floors, "#~#..#/.~..../.~.#.#")])
    costs[:, :, 1] = 1e18
    assert wg.Grid3D.from_costs(costs, moves=18).route((0, 0, 0), (5, 0, 2)).cost == 1e18


@pytest.mark.parametrize("moves", [6, 18, 26, 4, 8, wg.Walk(4), wg.Walk(8)], ids=repr)
def test_routes_look_straight(moves):
    walls = np.zeros((20, 22, 24), bool)
    walls[0] = True
    grid = wg.Grid3D.from_walls(walls, moves=moves)
    for start, goal in [((0, 0, 1), (23, 9, 14)), ((20, 1, 1), (13, 21, 19))]:
        goal = goal if grid.moves.kind == "flying" else (*goal[:2], 1)
        along = np.subtract(goal, start) / math.dist(goal, start)
        for route in grid.route(start, goal), grid.field_to(goal).route(start):
            assert np.linalg.norm(np.cross(route.array - start, along), axis=1).max() < 1.25
        assert len(grid.route(start, goal, prefer="few_turns").waypoints) <= 5


def test_a_route_has_three_numbers_for_each_cell():
    grid = wg.Grid3D.from_costs(np.ones((3, 1, 3)), moves=4)
    grid.link_many([((2, 0, 0), (2, 0, 1)), ((2, 0, 1), (2, 0, 2))], 5)
    route = pickle.loads(pickle.dumps(grid.route((0, 0, 0), (2, 0, 2))))
    assert route.waypoints == [(0, 0, 0), (2, 0, 0), (2, 0, 2)]
    assert route.up_to(7).cells == [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 0, 1)]
    assert route.__geo_interface__ == {"type": "LineString", "coordinates": route.cells}
    assert grid.route((0, 0, 0), []).array.shape == (0, 3)


@pytest.mark.parametrize(("cell", "cost"), [((0, 0, 0), 1), ((0, 0, 2), wg.WALL)])
def test_a_field_follows_a_link_whose_end_no_longer_bears_a_walker(cell, cost):
    grid = side_view("......../......../########")
    grid[1, 0, :] = wg.WALL
    grid.link((0, 0, 1), (7, 0, 1), 1)
    field = grid.field_from((0, 0, 1))
    grid[cell] = cost
    assert (field[7, 0, 1], field.updated(grid)[7, 0, 1]) == (1, INF)
