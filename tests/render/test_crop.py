"""Pictures of only the part of a map that is round a result."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageColor

import waygrid as wg
from waygrid.render import palette

START, GOAL = (43, 27), (49, 31)


def ground(side=80, **options):
    costs = np.random.default_rng(0).choice([1.0, 1.0, 4.0], (side, side))
    costs[26:30, 46] = wg.WALL
    return wg.Grid.from_costs(costs, **options)


def pixels_of(image, colour):
    return (np.asarray(image.convert("RGB")) == ImageColor.getrgb(colour)).all(axis=2).sum()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"moves": wg.Moves.hex("odd-r")},
        {"moves": wg.Moves.hex("even-q")},
        {"placement": wg.Placement((1, 0, 0, 0, 1, 0), "metres")},  # row 0 is at the bottom
    ],
)
def test_a_cropped_picture_is_that_of_the_part(options):
    grid = ground(**options)
    grid.start, grid.goal = START, GOAL
    part = wg.Grid.from_costs(grid.costs[24:35, 40:53], **options)
    part.start, part.goal = (3, 3), (9, 7)
    found, box = wg.draw(grid, crop=True), (0, 0, 480, 380)  # above the caption
    assert pixels_of(found, palette.START) > 300
    assert found.crop(box).tobytes() == wg.draw(part).crop(box).tobytes()


RESULTS = {
    "route.png": lambda grid: grid.route(START, GOAL),
    "route.svg": lambda grid: grid.route(START, GOAL),
    "routes.png": lambda grid: {"a": grid.route(START, GOAL), "b": grid.route(START, (46, 27))},
    "line.png": lambda grid: grid.route_any_angle(START, GOAL),
    "field.png": lambda grid: grid.field_from(START, max_cost=6),
    "array.png": lambda grid: grid.field_from(START, max_cost=6).costs,
    "areas.png": lambda grid: wg.gis.allocate(grid, [START, GOAL], max_cost=6),
    "network.png": lambda grid: wg.gis.routes_between(grid, [START, GOAL]),
    "search.gif": lambda grid: grid.search(START, (44, 28), algorithm="dijkstra"),
    "journey.gif": lambda grid: wg.navigate(wg.SimulatedWorld(grid, START), (44, 28)),
    "crowd.gif": lambda grid: wg.plan_crowd(grid, [START], [(44, 28)]),
}


@pytest.mark.parametrize("name", RESULTS)
def test_the_rest_of_the_map_makes_no_difference(name, tmp_path):
    grid, files = ground(), []
    for folder in "ab":
        (tmp_path / folder).mkdir()
        wg.export(RESULTS[name](grid), path := tmp_path / folder / name, grid, crop=True)
        files.append(path.read_bytes())
        grid[:20, :] = grid[:, 60:] = 99
    assert files[0] == files[1]
    if name.endswith(".svg"):
        assert b"Showing x 40 to 52 and y 2" in files[0]


@pytest.mark.parametrize("name", ["route.png", "field.png", "search.gif"])
def test_a_cropped_picture_takes_no_more_memory_on_a_large_map(name, tmp_path):
    peaks = []
    for side in (80, 80, 2000):  # the first also loads the modules
        grid = wg.Grid.from_costs(np.ones((side, side)))
        grid.route(START, GOAL, algorithm="dijkstra")  # which builds the tables for searching
        result = RESULTS[name](grid)
        tracemalloc.start()
        wg.export(result, tmp_path / name, grid, crop=True)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 1_000_000


def test_a_cropped_film_widens_with_the_plans(tmp_path):
    grid = wg.Grid.from_costs(np.ones((60, 60)))
    grid[12, 4:17] = wg.WALL
    film = wg.Film(crop=True)
    assert wg.navigate(wg.SimulatedWorld(grid, (10, 10), sight=2), (14, 10), on_tick=film)
    assert len({frame.size for frame in film.frames()}) > 1
    assert all(pixels_of(frame, palette.ROUTE) > 50 for frame in film.frames())
    wg.export(film, tmp_path / "a.gif", crop=True)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.height == max(frame.height for frame in film.frames())
    with pytest.raises(wg.WaygridError, match=r"Film\(crop=True\)"):
        wg.export(wg.Film(), tmp_path / "b.gif", crop=True)


def test_only_a_picture_is_cropped(waygrid, tmp_path):
    route = (grid := ground()).route(START, GOAL)
    with pytest.raises(wg.WaygridError, match="crop is for pictures"):
        wg.export(route, tmp_path / "a.csv", grid, crop=True)
    with pytest.raises(wg.WaygridError, match="True or False"):
        wg.draw(route, crop=3)
    for flags in (["route", "--json"], ["field"], ["route", "--out", tmp_path / "a.csv"]):
        assert "--crop is for pictures" in waygrid(*flags, "yard", "--crop").output


@pytest.mark.parametrize(
    "command", ["route", "any-angle", "compare", "chokepoints", "simulate", "corridor", "trace"]
)
def test_commands_take_crop(waygrid, write, tmp_path, command):
    level = write("a.txt", "." * 30 + "\n" + "." * 14 + "SG" + "." * 14 + "\n")
    if command not in ("corridor", "trace"):
        assert "Showing x 10 to 18" in waygrid(command, level, "--crop").output
    out, widths = tmp_path / ("a.gif" if command in ("simulate", "trace") else "a.png"), []
    for flags in ([], ["--crop"]):
        assert waygrid(command, level, "--out", out, *flags).exit_code == 0
        with Image.open(out) as image:
            widths.append(image.width)
    assert widths[1] < widths[0]
