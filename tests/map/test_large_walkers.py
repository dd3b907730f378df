"""Grids from `inflated` and `for_size`: their units, their blocks, and the real walls."""

import copy
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import waygrid as wg
from strategies import scenes
from waygrid._grid_access import separate_copy, unit_size

METRES = wg.Placement((0.05, 0, 0, 0, -0.05, 0), "metres")


def corridor(moves=8):
    """Row 1 is a sealed corridor. Below its wall is a hall."""
    rows = ["#########", "#.......#", "#########", *["........."] * 6]
    return wg.Grid.from_text("\n".join(rows), moves=moves)


def edited(grid):
    grid[8, 8], grid[0:2, 8] = wg.WALL, 3
    return grid


@pytest.mark.parametrize("moves", [4, 8, wg.Moves(8, corners="always")])
@pytest.mark.parametrize("grow", [lambda g: g.inflated(1), lambda g: g.for_size(2)])
@pytest.mark.parametrize(
    "then",
    [
        copy.copy,
        copy.deepcopy,
        edited,
        lambda g: pickle.loads(pickle.dumps(g)),
        lambda g: g.inflated(0.6),
    ],
)
def test_snap_does_not_pass_a_real_wall(moves, grow, then):
    grid, inside, outside = then(grow(corridor(moves))), (4, 1), (4, 6)
    assert grid.route(inside, outside, snap=6).status is wg.Status.START_BLOCKED
    assert grid.route(outside, inside, snap=10**9).status is wg.Status.GOAL_BLOCKED
    assert not grid.route(outside, outside, via=[inside], snap=6)
    assert grid.route((4, 3), outside, snap=6)
    assert grid.route((4, 2), outside, snap=6)  # the wall itself touches both sides


def test_edits_open_and_close_real_walls():
    grid = corridor().inflated(1)
    grid[4, 2] = 1
    assert grid.route((4, 1), (4, 1), snap=2).cells == [(4, 2)]
    grid[4, 2] = wg.WALL
    assert not grid.route((4, 1), (4, 1), snap=6)


def test_snap_does_not_pass_a_thin_wall_or_a_diagonal_one():
    grid = wg.Grid.from_costs(np.ones((4, 6)))
    for y in range(4):
        grid.block((0, y), (1, y))
        grid.block((3, y), (4, y))
    assert not grid.for_size(2).route((0, 0), (0, 0), snap=5)
    assert grid.for_size(2).route((3, 0), (3, 0), snap=5).cells == [(2, 0)]
    grid = wg.Grid.from_text("..#...\n.#....\n#.....\n......\n......", moves=8)
    assert not grid.inflated(1.2).route((1, 0), (1, 0), snap=5)


@given(scenes(), st.sampled_from([0.6, 1, 1.6]), st.integers(1, 5))
def test_a_stand_in_is_joined_to_its_cell_by_real_floor(scene, radius, snap):
    real = wg.Grid.from_costs(scene.costs, moves=scene.grid.moves)
    grid, cell, oracle = real.inflated(radius), scene.pick(), scene.oracle()
    route, floor = grid.route(cell, cell, snap=snap), {cell}
    for _ in range(snap):
        floor |= oracle.in_range(floor, 1) & set(oracle.costs)
    assert set(route.cells) <= floor or real[cell] == wg.WALL
    if oracle.in_range([cell], snap) <= set(oracle.costs):  # no real wall is in the way
        plain = wg.Grid.from_costs(grid.costs, moves=grid.moves)
        assert route == plain.route(cell, cell, snap=snap)


@pytest.fixture
def ros_map(tmp_path):
    """A sealed corridor 0.4 m wide, above a hall."""
    greys = np.full((30, 20), 254, np.uint8)
    greys[[0, 9]] = 0
    greys[:9, [0, -1]] = 0
    Image.fromarray(greys).save(tmp_path / "map.pgm")
    lines = "image: map.pgm", "resolution: 0.05", "origin: [0, 0, 0]", "negate: 0"
    thresholds = "occupied_thresh: 0.65", "free_thresh: 0.196"
    (tmp_path / "map.yaml").write_text("\n".join([*lines, *thresholds]))
    return tmp_path / "map.yaml"


def test_the_command_line_says_why_floor_is_blocked(ros_map, waygrid):
    question = "route", ros_map, "--to", "10,25", "--radius", 0.18
    result = waygrid(*question, "--from", "10,8", "--snap", 6)
    assert result.exit_code == 1
    assert "--radius 0.18, as is all on its side of the walls within --snap 6" in result.output
    result = waygrid(*question, "--from", "10,10")
    assert result.exit_code == 1
    assert "(10, 10) is open floor, but too near a wall for --radius 0.18: --snap" in result.output
    result = waygrid(*question, "--from", "10,10", "--snap", 6)
    assert (result.exit_code, "too near" in result.output) == (0, False)
    assert "--size 3" in waygrid("field", ros_map, "--from", "10,8", "--size", 3).output


def test_a_radius_in_metres(ros_map):
    grid = wg.load(ros_map)
    in_metres = grid.inflated(0.3, margin=0.1, units="world")
    assert np.allclose(in_metres.costs, grid.inflated(6, margin=2, units="cells").costs)
    assert (in_metres[10, 15], in_metres[10, 18]) == (wg.WALL, 1)


@pytest.mark.parametrize(
    "sizes",
    [{"radius": 0.3}, {"radius": 0.5}, {"radius": 0.2, "margin": 1}, {"radius": 0, "margin": 0.4}],
)
def test_cells_that_look_like_metres_are_refused_on_a_placed_map(sizes):
    wg.Grid.from_text("..#").inflated(**sizes)
    with pytest.raises(wg.WaygridError, match='units="world" to give it in metres'):
        wg.Grid.from_costs([[1, wg.WALL]], placement=METRES).inflated(**sizes)


@pytest.mark.parametrize(("units", "message"), [("world", "no world coord"), ("m", "'cells' or")])
def test_bad_units(units, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid.from_text("..#").inflated(1, units=units)


@pytest.mark.parametrize(
    "placement",
    [
        wg.Placement((55, 0, 0, 0, -111, 0), "metres", surface="plane"),
        wg.Placement((0.001, 0, 0, 0, -0.001, 60), "degrees", surface="ellipsoid"),
    ],
)
def test_a_disc_stays_round_on_oblong_cells(placement):
    grid = wg.Grid.from_costs(np.ones((15, 15)), placement=placement)
    grid[7, 7] = wg.WALL
    walls = grid.inflated(240, units="world", edge="open").costs == wg.WALL
    assert (walls[7].sum(), walls[:, 7].sum()) == (9, 5)


@pytest.mark.parametrize("wrap", ["", "xy"])
def test_a_ledge_bars_each_unit_that_would_cross_it(wrap):
    grid = wg.Grid.from_costs(np.ones((8, 8)), moves=wg.Moves(wrap=wrap))
    grid.block((4, 1), (5, 1), both_ways=False)
    rows = [7, 0, 1] if wrap else [0, 1]
    assert grid.for_size(3).blocks == {((x, y), (x + 1, y)) for x, y in product((2, 3, 4), rows)}


def test_a_thin_wall_leaves_blocks_only_round_its_edge():
    grid = wg.Grid.from_costs(np.ones((400, 400)))
    grid.block((200, 200), (201, 200))
    wide = grid.for_size(100)
    assert (wide.costs[:301, :301] == wg.WALL).sum() == 99 * 100
    assert len(wide.blocks) == 4 * 100


@pytest.mark.parametrize("live", [False, True])
def test_a_grid_knows_the_size_of_its_unit(live, tmp_path):
    grid = wg.Grid.from_costs(np.ones((9, 9)))
    large = grid.for_size(2, live=live).inflated(0.6, live=live).for_size(3, live=live)
    snapshot = large.copy()  # so that the edit of a live grid has to copy its real walls
    grid[4, 4] = wg.WALL
    large.save(tmp_path / "large.waygrid")
    twins = [snapshot, separate_copy(large), pickle.loads(pickle.dumps(large))]
    for each in [large, *twins, wg.load(tmp_path / "large.waygrid")]:
        assert unit_size(each) == 4
    assert unit_size(grid) == unit_size(grid.inflated(2)) == 1
