"""Grids from ROS messages, their updates, and nav2's falloff."""

import array
import math
import pickle
from types import SimpleNamespace as Message

import numpy as np
import pytest

import waygrid as wg
from strategies import check
from waygrid._grid_access import unknown_space

WALL = wg.WALL


def costs(data, **options):
    return wg.Grid.from_occupancy(data, 0.05, (0, 0), **options).costs[0].tolist()


def test_the_values_of_an_occupancy_grid():
    for dtype in (np.int8, np.int64, float):
        data = np.array([[0, 50, 98, 99, 100, -1]], dtype)
        assert costs(data) == [1, 6, 10.8, WALL, WALL, WALL]
    assert costs(data, unknown=3, wall_from=100) == [1, 6, 10.8, 10.9, WALL, 3]
    assert costs(np.ma.array([[0, 77, math.nan]], mask=[[0, 1, 0]]), unknown=2) == [1, 2, 2]


def test_the_values_of_a_costmap():
    for dtype in (np.uint8, np.int64):
        data = np.array([[0, 127, 253, 254, 255]], dtype)
        assert costs(data, unknown=2) == pytest.approx([1, 6, WALL, WALL, 2])
    assert costs([[100]], kind="costmap") == pytest.approx([1 + 100 / 25.4])


def test_an_obstacle_in_unsigned_bytes_is_never_taken_for_ground():
    assert costs(bytes([0, 100, 255]), width=3) == [1, WALL, WALL]
    with pytest.raises(wg.WaygridError, match="kind='occupancy' or kind='costmap'"):
        costs(bytes([0, 100, 40]), width=3)


def test_whole_messages_with_a_turned_origin():
    quarter_turn = Message(x=0, y=0, z=0.5**0.5, w=0.5**0.5)
    origin = Message(position=Message(x=10, y=20), orientation=quarter_turn)
    info = Message(resolution=2, width=3, height=2, origin=origin)
    metadata = Message(resolution=2, size_x=3, size_y=2, origin=origin)
    for message in (
        Message(info=info, data=array.array("b", [0, 0, 100, 0, 0, 0])),
        Message(metadata=metadata, data=array.array("B", [0, 0, 254, 0, 0, 0])),
    ):
        grid = wg.Grid.from_occupancy(message)
        assert grid.costs.tolist() == [[1, 1, WALL], [1, 1, 1]]
        assert grid.to_world((2, 0)) == pytest.approx((9, 25))


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (([[0, -2]], 1), {}, r"cell \(1, 0\) has the value -2"),
        (([[0.5]], 1), {}, "has the value 0.5"),
        (([[150]], 1), {"kind": "occupancy"}, "has the value 150"),
        (([0, 0], 1), {}, "width="),
        (([0, 0, 0], 1), {"width": 2}, "do not fill rows"),
        (([[0]],), {}, "resolution"),
        (([[0]], 1, (1,)), {}, "origin"),
        (([[True]], 1), {}, "from_walls"),
        (([[0]], 1), {"kind": "map"}, "kind must be"),
        (([[50]], 1), {"wall_from": 254}, "an obstacle is 100"),
    ],
)
def test_bad_input(arguments, options, cause):
    with pytest.raises(wg.WaygridError, match=cause):
        wg.Grid.from_occupancy(*arguments, **options)


def test_updates_and_patches_reach_a_live_robot():
    chance, shape = np.random.default_rng(1), {"radius": 0.06, "margin": 0.1, "units": "world"}

    def values(*size):
        return chance.choice([0, 30, 100, -1], size, p=[0.88, 0.1, 0.01, 0.01])

    data = values(30, 40)
    world = wg.Grid.from_occupancy(data, 0.05, (-1, 2))
    robot = world.inflated(**shape, live=True)
    for x, y in chance.integers(20, size=(8, 2)):
        data[y : y + 9, x : x + 12] = patch = values(9, 12)
        world.update(wg.Grid.from_occupancy(patch, 0.05, (-1 + 0.05 * x, 2 + 0.05 * y)))
        fresh = wg.Grid.from_occupancy(data, 0.05, (-1, 2)).inflated(**shape)
        assert (unknown_space(robot) == (data == -1)).all()
        np.testing.assert_allclose(robot.costs, fresh.costs)
        check(robot.route((x, y), (39, 29)), fresh.costs, fresh.moves, (x, y), [(39, 29)], "auto")
    for origin, cause in (((-1.02, 2), "do not line up"), ((-0.5, 2), "reach off")):
        with pytest.raises(wg.WaygridError, match=cause):
            world.update(wg.Grid.from_occupancy(data, 0.05, origin))


def test_unknown_space_is_saved_and_an_edit_makes_it_known(tmp_path):
    grid = wg.Grid.from_occupancy([[-1, -1, 0]], 1)
    twin = grid.copy()
    grid[0, 0] = WALL
    grid.save(tmp_path / "map.waygrid")
    for kept in (wg.load(tmp_path / "map.waygrid"), pickle.loads(pickle.dumps(grid))):
        assert unknown_space(kept).tolist() == [[False, True, False]]
    assert unknown_space(twin).tolist() == [[True, True, False]]


def test_the_exponential_falloff_against_its_formula():
    walls = np.random.default_rng(2).random((20, 25)) < 0.02
    walls[[0, -1]] = walls[:, [0, -1]] = True
    robot = wg.Grid.from_walls(walls, cell_size=0.05).inflated(
        0.08, margin=0.2, margin_cost=9, units="world", edge="open", falloff="exponential", decay=10
    )
    for y, x in np.ndindex(walls.shape):
        gap = -0.08 + 0.05 * min(
            math.hypot(max(abs(x - u) - 0.5, 0), max(abs(y - v) - 0.5, 0))
            for v, u in np.argwhere(walls)
        )
        extra = WALL if gap < 0 else 9 * math.exp(-10 * gap) * (gap <= 0.2)
        assert robot[x, y] == pytest.approx(1 + extra)


@pytest.mark.parametrize(
    "options", [{"falloff": "exponential"}, {"margin": 1, "decay": 2}, {"falloff": "steep"}]
)
def test_a_falloff_that_would_be_ignored_is_refused(options):
    with pytest.raises(wg.WaygridError, match="falloff"):
        wg.Grid.from_text("..#").inflated(1, **options)
