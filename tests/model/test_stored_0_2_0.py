"""Pickles of the public types that are new since 0.1.0, and a saved grid of version 2, made by
waygrid 0.2.0. They must load and work in every later version. Never change those files."""

from pathlib import Path

import numpy as np
import pytest

import waygrid as wg

STORED = Path(__file__).parents[1] / "stored" / "pickles-0.2.0"
HALL = "........\n........\n...##...\n...##...\n........\n........"


def test_a_crowd_goes_on(load):
    crowd = load("crowd")
    assert (crowd.units, str(crowd.grid), crowd.add((4, 0))) == ([0, 2], HALL, 3)
    for _ in range(20):
        crowd.step()
    assert crowd.positions.tolist() == [[7, 5], [0, 0], [4, 0]]


def test_crowd_plans(load):
    found, none = load("crowd-plans").values()
    assert found.positions[[0, -1]].tolist() == [[[0, 2], [7, 2]], [[7, 2], [0, 2]]]
    assert found.sum_of_costs >= found.lower_bound == 14
    assert (none.status, none.makespan, found.grid) == (wg.Status.UNREACHABLE, 0, None)


def test_polylines(load):
    square, blocked = load("polylines").values()
    assert square.points == [(8, 8), (40, 8), (40, 40), (8, 40)]
    assert (square.length, square.cost, square.at(40)) == (96, 6, (40, 16))
    assert (blocked.status, blocked.points) == (wg.Status.START_BLOCKED, [])


def test_tile_maps_and_their_live_grids(load):
    tiles, knight, ogre, level, chest = load("tile-maps").values()
    assert (knight.route((0, 1), (7, 1)).cost, ogre.route((0, 1), (6, 1)).cost) == (9, 9)
    tiles[4, 1:3] = "~"
    assert (knight.route((0, 3), (7, 3)).cost, ogre.reachable((0, 1), (6, 1))) == (20, False)
    assert (level[0, 0], level.objects[1]) == ("stone", chest)
    assert (chest.name, chest.cell, chest.point) == ("chest", (18, 10), (296, 168))


def test_a_robot_s_inflated_grids_keep_their_cells_and_follow_edits(load):
    world, in_cells, in_metres, fixed = load("robots").values()
    walls = ".......##\n.......##\n...###...\n...###...\n...###...\n6........"
    assert str(in_cells) == str(fixed) == walls
    assert np.array_equal(np.isinf(in_metres.costs), np.isinf(fixed.costs))
    assert in_metres[4, 1] == pytest.approx(1 + 5 * np.exp(-1.5))
    assert world.to_cell((1.2, 0.7)) == (4, 3)
    world[0, 0] = wg.WALL
    assert (in_cells[1, 1], in_metres[1, 1], fixed[1, 1]) == (wg.WALL, wg.WALL, 1)


def test_slopes(load):
    hill, cart, field = load("slopes").values()
    assert hill.route((0, 0), (5, 0)).cost == pytest.approx(5 * (7.2 + 12))
    assert cart.route((0, 0), (2, 1)).cost <= 500**0.5 * (1 + 100 * 4.5**2 / 500)
    np.testing.assert_allclose(field.costs, hill.field_from((0, 0)).costs)  # the hill is a plane
    assert hill.cost_of(field.route((5, 4)).cells) == pytest.approx(field[5, 4])


def test_a_saved_grid_with_a_slope_function():
    cart = wg.load(STORED.parent / "version-2-function.waygrid")
    assert (cart.start, cart.goal, cart.links) == ((0, 1), (5, 1), {((0, 0), (5, 4)): 3})
    assert (cart.blocks, cart.heights[2, 3]) == ({((1, 1), (2, 1)), ((2, 1), (1, 1))}, 7)
    assert cart.cost_of([(0, 2), (2, 3)]) == pytest.approx(500**0.5 * (1 + 100 * 4.5**2 / 500))


def test_fields(load):
    (options, sixteen), hall = load("fields").values(), wg.Grid.from_text(HALL, moves=8)
    new = hall.field_to((7, 5), penalty={(6, 5): 3}, stop_at=[(2, 2)], avoid=[(5, 5)], within=1)
    assert np.array_equal(options.costs, new.costs)
    assert np.array_equal(options.updated(hall).costs, new.costs)
    assert options.route((0, 0)) == new.route((0, 0))
    assert sixteen.route((4, 1)).cost == pytest.approx(2 + 5**0.5)


def test_a_navigator_goes_on(load):
    navigator, hall, here = load("navigator")
    while step := navigator.next_step(wg.Snapshot(hall, here)):
        here = step
    assert here == (7, 5)
    assert navigator.cost == pytest.approx(hall.route((0, 0), here, penalty={(1, 1): 2}).cost)


def test_gis_results(load, tmp_path):
    results = load("analyses")
    sites, network, allocation, features = results.values()
    assert sites["east"].tolist() == [[3, 0], [3, 1]]
    assert network.costs.tolist() == [[0, 70], [70, 0]]
    assert allocation.labels.tolist() == [[1, 1, 2, 2]] * 2
    assert [area.area for area in features.geometries] == [400, 300]
    for name in "network", "allocation", "features":
        wg.export(results[name], tmp_path / f"{name}.geojson")
        wg.export(results[name], tmp_path / f"{name}.gpkg")
    assert len(list(tmp_path.iterdir())) == 6


def test_a_field_on_disk(load, monkeypatch):
    monkeypatch.chdir(STORED)  # the paths in this pickle were made relative, so that it can move
    field = load("disk-field")
    route = field.route((39, 0))
    assert route.cost == pytest.approx(field[39, 0]) == pytest.approx(1061.6652224137047)
    assert (route.cells[0], (2, 2) in route.cells) == ((1, 1), False)
