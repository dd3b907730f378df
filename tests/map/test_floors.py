"""`Grid3D.from_floors`, `floor` and `str`: flat grids go into a volume and come out the same."""

import pickle
import tracemalloc
from itertools import repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes

ROOM = wg.Grid.from_text("...\n...")


def everything_in(grid):
    walls = grid.copy().__getstate__()["real_walls"]
    return grid.costs.tolist(), grid.moves, grid.links, grid.blocks, walls


@settings(max_examples=80)
@given(scenes(), st.sampled_from(["plain", "prepared", "inflated", "for_size"]), st.booleans())
def test_a_floor_answers_as_the_grid_that_it_was_made_from(scene, kind, live):
    def made():
        if kind == "prepared":
            scene.grid.prepare()
        if kind == "for_size" and not scene.rule.layout:
            return scene.grid.for_size(2, live=live)
        if kind == "inflated":
            return scene.grid.inflated(0.5 if scene.blocks else 0.8, edge="open", live=live)
        return scene.grid

    floors = [made().copy()]
    scene.grid[scene.anywhere()] = wg.WALL
    floors += [made(), floors[0]]
    house = pickle.loads(pickle.dumps(wg.Grid3D.from_floors(iter(floors))))
    assert not house.live
    for z, flat in enumerate(floors):
        assert everything_in(house.floor(z)) == everything_in(flat)
        start, goal = scene.anywhere(), scene.anywhere()
        expected = flat.route(start, goal, snap=3)
        for grid, *rest in (house, z), (house.floor(z),):
            route = grid.route((*start, *rest), (*goal, *rest), snap=3)
            assert (route.status, route.cost) == (expected.status, pytest.approx(expected.cost))


def test_floors_are_copied_in_and_out():
    room = ROOM.copy()
    house = wg.Grid3D.from_floors([room, room.inflated(0, live=True)])
    robot = house.inflated(0.6, edge="open", live=True)
    before = robot.floor(1)
    room[0, 0] = wg.WALL
    house.floor(0)[1, 0] = 7
    assert (house.costs == 1).all()
    house[0, 0, 1] = wg.WALL
    assert (str(before), str(robot.floor(1)), before.live) == ("...\n...", "##.\n#..", False)
    assert before.route((1, 0), (1, 0), snap=1).cells == [(1, 0)]
    before[1, 1] = 2
    assert robot[1, 1, 1] == 1


def test_a_thin_wall_stays_real_on_its_own_floor():
    plain = wg.Grid.from_text("....\n....")
    parted = plain.copy()
    for y in 0, 1:
        parted.block((0, y), (1, y))
    house = wg.Grid3D.from_floors([plain.for_size(2), parted.for_size(2)])
    assert house.route((0, 1, 0), (2, 0, 0), snap=3)
    assert house.route((0, 1, 1), (2, 0, 1), snap=3).status is wg.Status.START_BLOCKED


@pytest.mark.parametrize(
    ("moves", "flat"),
    [
        (6, wg.Moves(4)),
        (18, wg.Moves(8)),
        (wg.Moves(26, "one", charge="mean"), wg.Moves(8, "one", charge="mean")),
        (wg.Walk(4), wg.Moves(4)),
        (wg.Walk(8), wg.Moves(8)),
    ],
)
def test_one_floor_has_what_stays_on_it(moves, flat):
    costs = np.arange(18.0).reshape(3, 2, 3)
    grid = wg.Grid3D.from_costs(costs, moves=moves, spacing=3)
    grid.start, grid.goal = (0, 0, 1), (1, 1, 2)
    grid.link_many([((0, 0, 1), (2, 1, z)) for z in range(3)], [1, 2, 3], both_ways=False)
    grid.block((0, 0, 1), (1, 0, 1))
    grid.block((0, 0, 1), (0, 0, 2))
    floor = grid.floor(np.int8(1))
    blocks = {((0, 0), (1, 0)), ((1, 0), (0, 0))}
    assert everything_in(floor) == (costs[1].tolist(), flat, {((0, 0), (2, 1)): 2}, blocks, None)
    assert (floor.start, floor.goal) == ((0, 0), None)


def test_one_floor_takes_no_memory_for_the_others():
    house = wg.Grid3D.from_costs(np.ones((3000, 10, 10)), moves=4)
    house.link_many([((5, 5, z), (5, 5, z + 1)) for z in range(2999)], 1)
    robot = house.inflated(0.5)
    robot.floor(0)  # which loads the modules
    tracemalloc.start()
    robot.floor(1500)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50_000


def test_text_has_each_floor_as_a_flat_grid_draws_it():
    text = "S.#\n.~.\n\n#*.\n3.G"
    grid = wg.Grid3D.from_floors(map(wg.Grid.from_text, text.split("\n\n")))
    assert str(grid).splitlines() == ["Floor 0   Floor 1", "S.#       #*.", ".~.       3.G"]


@pytest.mark.parametrize("z", [-1, 2, 0.5, True, None, "0", slice(1), (0, 0)])
def test_a_floor_that_is_not_there(z):
    with pytest.raises(wg.WaygridError, match="z must be a whole number from 0 to 1, not"):
        wg.Grid3D.from_floors([ROOM, ROOM]).floor(z)


@pytest.mark.parametrize(
    ("grids", "message"),
    [
        ([], r"a list of one Grid or more, not \[\]"),
        (ROOM, "a list of one Grid or more, not <Grid"),
        ("...", "a list of one Grid or more, not '...'"),
        ({ROOM}, "a list of one Grid or more, not {"),
        ([ROOM, wg.TileMap("...\n...")], "floor 1 must be a Grid, not <TileMap"),
        (range(10**15), "floor 0 must be a Grid, not 0"),
        ([ROOM, wg.Grid.from_text("..")], "floor 1 is 2 x 1 and floor 0 is 3 x 2"),
        ([ROOM, wg.Grid.from_text("...\n...", moves=8)], r"floor 1 has Moves\(count=8\)"),
        ([ROOM, ROOM.for_size(2)], "floor 1 is for a unit of size 2 and floor 0 for one of size 1"),
        ([wg.Grid.from_elevation([[1, 2]])], "floor 0 is in metres"),
    ],
)
def test_floors_that_do_not_stack(grids, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid3D.from_floors(grids)


def test_floors_in_metres_keep_their_scale_as_a_spacing():
    place = wg.Placement((0.05, 0, 0, 0, -0.05, 0), "metres")
    floors = [wg.Grid.from_costs(np.ones((20, 30)), moves=8, placement=place)] * 2
    with pytest.raises(wg.WaygridError, match=r"floor 0 is in metres.*from_costs.*spacing"):
        wg.Grid3D.from_floors(floors)
    house = wg.Grid3D.from_costs([floor.costs for floor in floors], moves=8, spacing=0.05)
    assert np.array_equal(
        house.inflated(0.3).costs[1], floors[1].inflated(0.3, units="world").costs
    )
    assert house.route((0, 0, 1), (20, 0, 1)).cost == pytest.approx(1)


def test_too_many_floors_are_refused_before_they_are_copied():
    with pytest.raises(wg.WaygridError, match="1024 x 1024 x 1025 cells is too large"):
        wg.Grid3D.from_floors(repeat(wg.Grid.from_walls(np.zeros((1024, 1024), bool))))
