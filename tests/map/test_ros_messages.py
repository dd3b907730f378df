"""ROS messages and patches, in each form in which a program may hold them."""

import array
import base64
import copy
import gzip
import itertools
import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import waygrid as wg
from waygrid._grid_access import unknown_space

WALL = wg.WALL
FLOAT32 = float(np.float32(0.05))  # as a program gets it from a message


def as_object(fields):
    return SimpleNamespace(
        **{name: as_object(v) if isinstance(v, dict) else v for name, v in fields.items()}
    )


FORMS = pytest.mark.parametrize("form", [dict, as_object])
# Each takes an array of signed or of unsigned bytes.
DATA = {
    "list": lambda values: values.tolist(),
    "tuple": lambda values: tuple(values.tolist()),
    "array.array": lambda values: array.array(values.dtype.char, values.tolist()),
    "bytes": lambda values: values.tobytes(),
    "ndarray": lambda values: values,
    "base64": lambda values: base64.b64encode(values.tobytes()).decode(),
}


def sized(kind, rows, data):
    values = np.array(rows, np.int8 if kind == "occupancy" else np.uint8)
    names = ("height", "width") if kind == "occupancy" else ("size_y", "size_x")
    return dict(zip(names, values.shape, strict=True)), DATA[data](values.ravel())


def whole(kind, rows, data="array.array", resolution=FLOAT32, origin=(-1.0, 2.0)):
    size, values = sized(kind, rows, data)
    pose = {
        "position": {"x": origin[0], "y": origin[1], "z": 0.0},
        "orientation": {"x": 0.0, "y": 0.0, "z": 0.0, "w": 1.0},
    }
    header = size | {"resolution": resolution, "origin": pose}
    name = "info" if kind == "occupancy" else "metadata"
    return {"header": {"frame_id": "map"}, name: header, "data": values}


def patch(kind, x, y, rows, data="array.array"):
    size, values = sized(kind, rows, data)
    return {"header": {"frame_id": "map"}, "x": x, "y": y, **size, "data": values}


# For each kind: options, a row of values, and their costs with those options.
KINDS = {
    "occupancy": ({"wall_from": 65, "unknown": 3}, [50, 65, -1], [6, WALL, 3]),
    "costmap": ({"wall_from": 254, "unknown": 3}, [127, 254, 255], [6, WALL, 3]),
}


@FORMS
@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("kind", KINDS)
def test_messages_and_patches_are_read_with_the_grid_s_options(kind, data, form):
    options, row, costs = KINDS[kind]
    grid = wg.Grid.from_occupancy(form(whole(kind, np.zeros((3, 4)), data)), **options)
    live, expected = grid.for_size(1, live=True), np.ones((3, 4))
    grid.update(form(whole(kind, [[*row, 0], [0] * 4, [0] * 4], data)))
    grid.update(form(patch(kind, 1, 1, [row, row[::-1]], data)))
    expected[0, :3], expected[1, 1:], expected[2, 1:] = costs, costs, costs[::-1]
    np.testing.assert_allclose(live.costs, expected)
    np.testing.assert_array_equal(unknown_space(grid), expected == 3)
    grid.update(form(patch(kind, 0, 0, [[0, 0, 0]], data)))
    assert (grid[2, 0], unknown_space(grid).sum()) == (1, 2)


def saved(grid, tmp_path):
    grid.save(tmp_path / "map.waygrid")
    assert gzip.decompress((tmp_path / "map.waygrid").read_bytes()).startswith(b"waygrid 1\n")
    return wg.load(tmp_path / "map.waygrid")


@pytest.mark.parametrize("unknown", [2, WALL])
def test_the_options_are_copied_pickled_and_saved(unknown, tmp_path):
    grid = wg.Grid.from_occupancy([[0, 0, 0]], 1, kind="costmap", wall_from=200, unknown=unknown)
    for kept in (copy.copy(grid), pickle.loads(pickle.dumps(grid)), saved(grid, tmp_path)):
        kept.update({"x": 0, "y": 0, "width": 3, "height": 1, "data": [100, 200, 255]})
        assert kept.costs[0] == pytest.approx([1 + 100 / 25.4, WALL, unknown])


def test_an_obstacle_in_a_message_of_the_other_kind_is_a_wall():
    grid = wg.Grid.from_occupancy(whole("costmap", [[0, 0, 0]]))
    grid.update(patch("occupancy", 0, 0, [[100]]))
    assert grid[0, 0] == WALL
    grid.update(whole("occupancy", [[0, 100, 0]], "list"))
    assert grid.costs.tolist() == [[1, WALL, 1]]
    grid = wg.Grid.from_occupancy(whole("occupancy", [[0, 0, 0]]))
    grid.update(patch("costmap", 1, 0, [[127, 254]]))
    assert grid.costs[0] == pytest.approx([1, 6, WALL])


def test_a_costmap_s_bytes_may_be_signed():
    grid = wg.Grid.from_occupancy(whole("costmap", [[0, 0, 0]]), unknown=2)
    grid.update(patch("costmap", 0, 0, [[0] * 3]) | {"data": array.array("b", [127, -2, -1])})
    assert grid.costs[0] == pytest.approx([6, WALL, 2])


def test_an_empty_patch_changes_nothing():
    grid = wg.Grid.from_occupancy([[0, 50]], 1)
    grid.update({"x": 2, "y": 1, "width": 0, "height": 0, "data": []})
    assert grid.costs.tolist() == [[1, 6]]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (patch("occupancy", 2, 0, [[0, 0]]), r"2 x 1 cells begin at \(2, 0\), and so reach off"),
        (patch("occupancy", 0, 2, [[0]]), "reach off"),
        (patch("occupancy", -1, 0, [[0]]), "a patch's x must be"),
        (patch("occupancy", 0, 0, [[9, 9]]) | {"height": 2}, "2 x 2 cells has 2 values"),
        (patch("occupancy", 0, 0, [[0]]) | {"data": [150]}, "has the value 150"),
        (patch("occupancy", 0, 0, [[0]]) | {"data": "0,0"}, "not base64"),
        (patch("costmap", 0, 0, [[254]]), "wall_from=65 is for the kind 'occupancy'"),
        ({"x": 0, "y": 0, "width": 1, "height": 1}, "no field data"),
        ({"data": [0]}, r"this has \['data'\]"),
        (whole("occupancy", [[0]], resolution=0.1), "do not line up"),
        (whole("occupancy", [[0]], origin=(math.nan, 0)), "the origin must be"),
        (np.zeros((2, 3)), "a Grid or a ROS message"),
    ],
)
def test_a_bad_message_changes_nothing(message, cause):
    grid = wg.Grid.from_occupancy(whole("occupancy", [[50] * 3] * 2), wall_from=65)
    with pytest.raises(wg.WaygridError, match=cause):
        grid.update(message)
    assert (grid.costs == 6).all()


def test_grids_that_cannot_take_a_patch():
    grid, piece = wg.Grid.from_occupancy([[0, 0]], 1), patch("occupancy", 0, 0, [[100]])
    for other, cause in (
        (wg.Grid.from_text(".."), "make it with Grid.from_occupancy"),
        (grid.for_size(1), "live=True"),
        (grid.for_size(1, live=True), "no edits of its own"),
    ):
        with pytest.raises(wg.WaygridError, match=cause):
            other.update(piece)
    with pytest.raises(wg.WaygridError, match="is a patch"):
        wg.Grid.from_occupancy(piece)


@pytest.mark.parametrize(
    "data",
    [
        bytes([0, 99, 20, 255]),
        bytearray([0, 0, 1, 0]),
        array.array("B", [0, 98, 0, 0]),
        np.array([0, 100, 70, 255], np.uint8),
        [0, 99, 20, 255],
    ],
)
def test_values_that_could_be_of_either_kind_need_it(data):
    with pytest.raises(wg.WaygridError, match="kind='occupancy' or kind='costmap'"):
        wg.Grid.from_occupancy(data, 1, width=4)
    first, second = (wg.Grid.from_occupancy(data, 1, width=4, kind=kind) for kind in KINDS)
    assert first[1, 0] + first[2, 0] > second[1, 0] + second[2, 0]


def test_a_map_of_free_space_leaves_its_kind_open():
    grid = wg.Grid.from_occupancy(bytes([0, 0, 255]), 1, width=3)
    grid.update(patch("occupancy", 0, 0, [[99]]))
    grid.update(patch("costmap", 1, 0, [[127]]))
    with pytest.raises(wg.WaygridError, match="say kind="):
        grid.update(patch("occupancy", 2, 0, [[99]], "bytes"))
    assert grid.costs[0] == pytest.approx([WALL, 6, WALL])


@pytest.mark.parametrize("side", [0.05, 0.03, 0.025, 0.1, 0.7])
def test_a_float32_resolution_is_the_decimal_that_it_stands_for(side):
    values, single = np.zeros((9, 400), np.int8), np.float32(side)
    values[[2, 6]] = 100  # a corridor that is three cells wide
    decimal = wg.Grid.from_occupancy(values, side, (-10, 0))
    skewed = [end + side / 2 - float(single) / 2 for end in (-10, 0)]  # as nav2 works it out
    edges = [(-10 + side * x, 4 * side) for x in range(400)]
    for grid in (
        wg.Grid.from_occupancy(whole("occupancy", values, resolution=float(single), origin=skewed)),
        wg.Grid.from_occupancy(values, single, np.array([-10, 0], np.float32)),
        wg.Grid.from_occupancy(values, float(f"{single:.12g}"), (-10, 0)),
    ):
        assert grid.placement == decimal.placement
        assert grid.to_cell(edges).tolist() == [[x, 4] for x in range(400)]
        assert grid.inflated(1.5 * side, units="world").reachable((5, 4), (390, 4))


def test_a_resolution_that_is_no_float32_is_kept():
    assert wg.Grid.from_occupancy([[0]], 1 / 30).placement.transform[0] == 1 / 30


@pytest.mark.parametrize("yaw", [0, 0.4])
def test_a_map_file_takes_its_own_messages(yaw, write, tmp_path):
    Image.fromarray(np.full((3, 4), 254, np.uint8)).save(tmp_path / "hall.pgm")
    fields = (
        f"resolution: {FLOAT32}\norigin: [-1, 2, {yaw}]\nfree_thresh: 0.1\noccupied_thresh: 0.6"
    )
    grid = wg.load(write("hall.yaml", f"image: hall.pgm\n{fields}"), unknown=4)
    assert math.hypot(*grid.placement.transform[:2]) == pytest.approx(0.05, rel=1e-12)

    values = np.array([[100, 0, 0, -1], [0, 50, 0, 0], [0, 0, 0, 0]], np.int8)
    twin = wg.Grid.from_occupancy(values, 0.05, (-1, 2, yaw), unknown=4)
    grid.update(twin)
    assert grid.costs.tolist() == [[1, 1, 1, 1], [1, 6, 1, 1], [WALL, 1, 1, 4]]
    for either in (grid, twin):
        either.update(patch("occupancy", 2, 0, [[-1], [100]]))
    assert grid.costs.tolist() == [[1, 1, 1, 1], [1, 6, WALL, 1], [WALL, 1, 4, 4]]
    np.testing.assert_array_equal(grid.costs, twin.costs[::-1])
    np.testing.assert_array_equal(unknown_space(grid), grid.costs == 4)

    message = whole("occupancy", [[20, 0], [0, 30]])
    message["info"]["origin"]["orientation"] = {"z": math.sin(yaw / 2), "w": math.cos(yaw / 2)}
    grid.update(message)
    assert grid[:2, 1:].tolist() == [[1, 4], [3, 1]]


@pytest.mark.parametrize(
    ("swaps", "across", "down"), list(itertools.product((False, True), (1, -1), (1, -1)))
)
def test_a_grid_s_rows_and_columns_may_run_any_way(swaps, across, down):
    grid = wg.Grid.from_costs(np.ones((9, 9)), cell_size=2)
    a, b, d, e = (0, across, down, 0) if swaps else (across, 0, 0, down)
    placement = wg.Placement((2 * a, 2 * b, 8, 2 * d, 2 * e, 10))
    other = wg.Grid.from_costs([[2, 3, 4], [5, 6, 7]], placement=placement)
    grid.update(other)
    assert (grid.costs > 1).sum() == 6
    for cell in np.ndindex(3, 2):
        assert grid[grid.to_cell(other.to_world(cell))] == other[cell]
