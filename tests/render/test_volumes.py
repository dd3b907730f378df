"""Pictures of a `Grid3D`: floors side by side, three views, and a platformer's one."""

import io
import tracemalloc
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

import waygrid as wg
from waygrid.render import palette, picture
from waygrid.render.panels import X, Y, Z, panels_of
from waygrid.render.stairs import DOWN, UP, stairs_of
from waygrid.render.viewport import around

WALL = tuple(palette.COLOURS[palette.WALL_SHADE])
GROUND = tuple(palette.COLOURS[palette.GROUND_SHADES[0]])
ROUTE, START, GOAL, STAIRS = map(
    ImageColor.getrgb, (palette.ROUTE, palette.START, palette.GOAL, palette.STAIRS)
)
SVG = "{http://www.w3.org/2000/svg}"


def open_space(width, height, depth, **options):
    return wg.Grid3D.from_walls(np.zeros((depth, height, width), bool), **options)


def house():
    grid = open_space(6, 5, 3, moves=4)
    grid[2, :4, :] = wg.WALL
    grid.link((5, 0, 0), (5, 0, 1), 2)
    grid.link((0, 0, 1), (4, 3, 2), 2)
    return grid


def scene_of(thing, crop=False):
    return picture.scene_for(thing, None, crop)


def colours(image, scene, voxel):
    """At the voxel, in each view."""
    return [image.getpixel((int(x), int(y))) for x, y in scene.canvas.centres(voxel)]


def count(image, colour):
    return int((np.asarray(image.convert("RGB")) == colour).all(axis=2).sum())


@pytest.mark.parametrize("moves", [4, wg.Moves.hex("odd-r"), wg.Moves.hex("even-q")], ids=repr)
def test_each_cell_of_each_floor_is_drawn_in_its_place(moves):
    walls = np.random.default_rng(0).random((7, 4, 5)) < 0.4
    grid = wg.Grid3D.from_walls(walls, moves=moves)
    image, scene = wg.draw(grid), scene_of(grid)
    for (z, y, x), is_wall in np.ndenumerate(walls):
        assert colours(image, scene, (x, y, z)) == [WALL if is_wall else GROUND]
    in_reading_order = sorted(scene.signs, key=lambda sign: sign.at[::-1])
    assert [sign.text for sign in in_reading_order] == [f"Floor {z}" for z in range(7)]


def test_a_route_stays_on_its_floors_and_is_dashed_between_them():
    grid = house()
    route = grid.route((3, 1, 0), (5, 0, 2))
    image, scene = wg.draw(route), scene_of(route)
    stairs = {cell for pair in grid.links for cell in pair}
    ends = {route.cells[0]: START, route.cells[-1]: GOAL}
    for cell in route.cells:
        assert colours(image, scene, cell) == [ends.get(cell, STAIRS if cell in stairs else ROUTE)]
    assert len(scene.lines(route.array)) == 3
    taken = [(5, 0, 0), (5, 0, 1), (0, 0, 1), (4, 3, 2)]
    assert scene.links(route.array).ravel().tolist() == [
        at for cell in taken for at in scene.canvas.centres(cell)[0]
    ]


def test_stairs_say_which_way_they_lead_and_which_are_joined():
    grid = house()
    grid.link((5, 0, 1), (5, 0, 2), 2)  # a stairwell
    grid.link((1, 1, 2), (1, 1, 0), 2, both_ways=False)  # a hole
    grid.link((0, 4, 0), (5, 4, 0), 1)  # no stair
    assert set(stairs_of(grid)) == {
        ((5, 0, 0), UP, "A"),
        ((5, 0, 1), UP | DOWN, "A"),
        ((5, 0, 2), DOWN, "A"),
        ((1, 1, 0), 0, "B"),
        ((1, 1, 2), DOWN, "B"),
        ((0, 0, 1), UP, "C"),
        ((4, 3, 2), DOWN, "C"),
    }
    assert sorted(sign.text for sign in scene_of(grid).signs[3:]) == list("AAABBCC")


def test_crowded_stairs_go_without_names():
    grid = open_space(100, 100, 2, moves=4)
    grid.link_many([((x, y, 0), (x, y, 1)) for x in range(60) for y in range(10)], 1)
    marks = scene_of(grid).signs[2:]
    assert marks
    assert not any(sign.text for sign in marks)


def test_a_tall_tower_shows_the_floors_of_its_route():
    grid = open_space(3, 3, 1000, moves=4)
    grid.link((0, 0, 123), (0, 0, 500), 1)
    grid.link((2, 2, 500), (2, 2, 877), 1)
    route, used = grid.route((1, 1, 123), (1, 1, 877)), {"Floor 123", "Floor 500", "Floor 877"}
    whole, part = scene_of(route), scene_of(route, crop=True)
    assert used < {sign.text for sign in whole.signs}
    assert whole.caption("") == "\nShowing 48 of 1,000 floors."
    assert {sign.text for sign in part.signs if not len(sign.outline)} == used


def test_a_route_over_more_floors_than_fit_keeps_its_ends():
    grid = open_space(2, 2, 90, moves=4)
    grid.link_many([((0, 0, z), (0, 0, z + 1)) for z in range(89)], 1)
    route = grid.route((1, 1, 2), (1, 1, 86))
    image, scene = wg.draw(route), scene_of(route)
    assert colours(image, scene, (1, 1, 2)) + colours(image, scene, (1, 1, 86)) == [START, GOAL]


@pytest.mark.parametrize("seed", range(5))
def test_a_view_sums_up_each_line_of_sight(seed):
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 7.5, wg.WALL, wg.WALL], rng.integers(2, 6, 3))
    grid = wg.Grid3D.from_costs(costs)
    for panel in panels_of(grid, around(costs.shape[::-1], []), []):
        means, walls, _ = panel.ground(grid)
        thickness = {}
        for (z, y, x), _ in np.ndenumerate(costs):
            line = {X: costs[z, y], Y: costs[z, :, x], Z: costs[:, y, x]}[panel.along]
            up = len(costs) - 1 - z
            dot = {X: (up, y), Y: (up, x), Z: (y, x)}[panel.along]
            assert panel.dots(np.array([(x, y, z)])).tolist() == [[*dot[::-1]]]
            open_costs = line[line < wg.WALL]
            assert means[dot] == pytest.approx(open_costs.mean() if len(open_costs) else wg.WALL)
            if len(open_costs):
                thickness[len(line) - len(open_costs), walls[dot]] = True
        assert all(a < b and dim < dark for (a, dim), (b, dark) in pairwise(sorted(thickness)))


@pytest.mark.parametrize("cost", [0.1, 1e300])
def test_equal_costs_have_no_scale(cost):
    walls = np.random.default_rng(0).random((9, 10, 11)) < 0.3
    assert scene_of(wg.Grid3D.from_costs(np.where(walls, wg.WALL, cost))).scale is None


@pytest.mark.parametrize("in_rock", [True, False])
def test_one_voxel_shows_in_solid_rock_and_in_open_air(in_rock):
    walls = np.full((100, 100, 100), in_rock)
    walls[70, 20, 40] = not in_rock
    grid = wg.Grid3D.from_walls(walls)
    image, scene = wg.draw(grid), scene_of(grid)
    spot, beside = (np.array(colours(image, scene, at)) for at in [(40, 20, 70), (45, 25, 75)])
    assert spot.shape == (3, 3)
    assert (abs(spot - beside) > 30).all()


def test_a_flight_its_stops_and_its_ends_are_in_all_three_views():
    grid = open_space(12, 10, 8, moves=26)
    route = grid.route((1, 1, 0), (10, 8, 7), via=[(9, 2, 3)])
    image, scene = wg.draw(route), scene_of(route)
    assert colours(image, scene, (1, 1, 0)) == [START] * 3
    assert colours(image, scene, (10, 8, 7)) == [GOAL] * 3
    assert colours(image, scene, route.cells[-3]) == [ROUTE] * 3
    for x, y in scene.canvas.centres((9, 2, 3)):
        assert count(image.crop((x - 9, y - 9, x + 9, y + 9)), ImageColor.getrgb(palette.STOP)) > 50


@pytest.mark.parametrize("moves", [6, 4, wg.Walk()], ids=repr)
@pytest.mark.parametrize("most", [2, None])  # a list of a few cells, or an array
@pytest.mark.parametrize("crop", [True, False])
def test_a_field_shows_the_least_cost_of_each_line_of_sight(moves, most, crop):
    grid = open_space(20, 18, 16, moves=moves)
    grid[:, :, 0] = wg.WALL
    field = grid.field_from((9, 9, 1), max_cost=most)
    scene, costs, reached = picture._field_scene(field, grid, crop)
    assert reached == field.mask.sum()
    assert costs.tolist() == scene.least(field.costs).tolist()
    image, views = wg.draw(field, crop=crop), 1 if moves == 4 else 3
    assert colours(image, scene, (9, 9, 1)) == [START] * views
    near, far = (colours(image, scene, (x, 9, 1))[0] for x in (10, 11))
    assert sum(near) > sum(far)


def test_voxels_have_the_proportions_of_their_spacing():
    canvas = scene_of(open_space(20, 20, 20, spacing=(1, 2, 3))).canvas
    top, front, side = canvas.centres((1, 1, 1)) - canvas.centres((0, 0, 0))
    assert np.ravel([top, front, side]) / top[0] == pytest.approx([1, 2, 1, -3, 2, -3])


def test_a_thin_axis_is_stretched_and_the_caption_says_so():
    scene = scene_of(open_space(100, 100, 10, spacing=(1000, 1000, 1)))
    low, high = (scene.canvas.centres((0, 0, z))[1, 1] for z in (0, 9))
    assert low - high > 40
    assert "z is stretched" in scene.caption("")


@pytest.mark.parametrize("moves", [4, 6])
@pytest.mark.parametrize(
    "size", [(1, 1, 1), (1, 1, 5000), (5000, 1, 1), (1, 3000, 60), (3000, 2, 60), (2, 2, 2)]
)
@pytest.mark.parametrize("spacing", [1, (1e-12, 1, 1e12)])
def test_any_shape_gives_a_picture_of_a_sane_size(moves, size, spacing):
    grid = open_space(*size, moves=moves, spacing=spacing)
    grid.start = (0, 0, 0)
    image = wg.draw(grid)
    assert max(image.size) < 2000
    assert count(image, START)


@pytest.mark.parametrize("along", ["x", "y"])
@pytest.mark.parametrize("seed", range(3))
def test_a_platformers_jumps_and_falls_touch_no_wall(along, seed):
    ground = np.random.default_rng(seed).integers(1, 7, 24)
    roof = np.max([np.roll(ground, shift) for shift in (-1, 0, 1)], axis=0)
    z = np.arange(9)[:, np.newaxis]
    walls = (z < ground) | (z > roof)  # just room enough
    walls = walls[:, np.newaxis] if along == "x" else walls[..., np.newaxis]
    grid = wg.Grid3D.from_walls(walls, moves=wg.Walk(height=1, climb=5, drop=5))
    route = grid.route((0, 0, ground[0]), (*((23, 0) if along == "x" else (0, 23)), ground[-1]))
    scene = scene_of(route)
    assert [sign.text for sign in scene.signs] == [f"Side: {along} right, z up"]
    (line,), bare = scene.lines(route.array), np.asarray(wg.draw(grid))
    x, y = np.vstack([np.linspace(a, b, 50) for a, b in pairwise(line)]).astype(int).T
    assert bare[y, x].min() > 150
    assert line[[0, -1]].tolist() == scene.canvas.centres(route.array[[0, -1]]).tolist()


def test_an_inflated_volume_shows_its_real_walls():
    grid = open_space(15, 15, 15)
    grid[7, 7, :] = wg.WALL
    drone = grid.inflated(1.2, edge="open")
    image, scene = wg.draw(drone), scene_of(drone)
    tight = tuple(palette.COLOURS[palette.TIGHT_SHADE])
    assert [colours(image, scene, (x, 7, 7))[0] for x in (7, 8, 11)] == [WALL, tight, GROUND]
    assert colours(image, scene, (8, 7, 7))[1] == GROUND


def test_a_cropped_view_leaves_out_what_is_in_front_and_behind():
    grid = open_space(40, 40, 40)
    before = wg.draw(grid.route((20, 20, 20), (22, 21, 20)), crop=True)
    grid[:, :, 30:] = grid[:10, :, :] = wg.WALL
    route = grid.route((20, 20, 20), (22, 21, 20))
    assert wg.draw(route, crop=True).tobytes() == before.tobytes()
    part = "Showing x 16 to 25, y 16 to 24 and z 16 to 23 of 40 x 40 x 40."
    assert scene_of(route, crop=True).caption("") == f"\n{part}"


def test_memory_follows_the_picture_and_not_the_volume():
    grid = open_space(256, 256, 256)
    field = grid.field_from((9, 9, 9), max_cost=3)
    tracemalloc.start()
    try:
        wg.draw(field)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < grid.costs.nbytes / 3


def test_an_svg_has_the_route_the_titles_and_the_stairs(tmp_path):
    grid = house()
    wg.export(grid.route((3, 1, 0), (5, 0, 2)), path := tmp_path / "route.svg")
    root = ElementTree.parse(path).getroot()
    found = {tag: len(root.findall(SVG + tag)) for tag in ("polyline", "line", "polygon", "circle")}
    assert found == {"polyline": 3, "line": 2, "polygon": 4, "circle": 2}
    texts = sorted(text.text for text in root.findall(SVG + "text"))
    assert texts == [*"AABB", "Floor 0", "Floor 1", "Floor 2"]


@pytest.mark.parametrize("moves", [4, 26, wg.Walk()], ids=repr)
def test_a_notebook_shows_results_whose_grid_is_gone(moves):
    grid = open_space(5, 4, 3, moves=moves)
    grid[:, :, 0] = wg.WALL
    results = grid.route((0, 0, 1), (4, 3, 1)), grid.field_from((0, 0, 1))
    nowhere = grid.route((0, 0, 0), (4, 3, 1))
    del grid
    for result in results:
        assert count(Image.open(io.BytesIO(result._repr_png_())), START)
    assert not count(Image.open(io.BytesIO(nowhere._repr_png_())), START)


def test_a_result_is_not_drawn_on_a_grid_that_it_does_not_fit():
    flat, small, large = wg.Grid.from_text("..\n.."), open_space(2, 2, 2), open_space(2, 2, 3)
    for result, grid in [
        (flat.route((0, 0), (1, 1)), small),
        (flat.field_from((0, 0)), small),
        (small.route((0, 0, 0), (1, 1, 1)), flat),
        (large.route((0, 0, 0), (1, 1, 2)), small),
        (large.field_from((0, 0, 0)), small),
    ]:
        with pytest.raises(wg.WaygridError, match="does not fit"):
            wg.draw(result, grid)


ANIMATED = {
    "search": lambda grid, start, goal: grid.search(start, goal),
    "journey": lambda grid, start, goal: wg.navigate(wg.SimulatedWorld(grid, start), goal),
    "plan": lambda grid, start, goal: wg.plan_crowd(grid, [start, goal], [goal, start]),
}


@pytest.mark.parametrize("kind", ANIMATED)
@pytest.mark.parametrize("moves", [4, 6])
def test_an_animation_reaches_the_goal_in_each_view(kind, moves, tmp_path):
    grid, start, goal = open_space(3, 3, 2, moves=moves), (0, 0, 0), (2, 1, 1)
    grid.link((1, 1, 0), (1, 1, 1), 1)
    wg.export(ANIMATED[kind](grid, start, goal), path := tmp_path / "moving.gif", grid)
    with Image.open(path) as gif:
        gif.seek(gif.n_frames - 1)
        last = gif.convert("RGB")
        assert gif.n_frames > 3
    found = colours(last, picture.scene_of(grid, [], False, 640), goal)
    assert len(found) == (1 if moves == 4 else 3)
    assert all(max(colour) - min(colour) > 60 for colour in found)  # neither ground nor wall


def test_a_film_of_a_volume_is_refused():
    world = wg.SimulatedWorld(open_space(3, 3, 2), (0, 0, 0))
    with pytest.raises(wg.WaygridError, match="a Film needs a flat map"):
        wg.navigate(world, (2, 2, 1), on_tick=wg.Film())
