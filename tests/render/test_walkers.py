"""Pictures of several routes, of margins and of unknown space, and the same on the command line."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageColor

import waygrid as wg
from waygrid.render import palette

MAPS = Path(__file__).parents[2] / "examples" / "maps"
CELL = 40  # pixels, on a small map


def colour_at(image, x, y):
    return image.getpixel((CELL * x + CELL // 2, CELL * y + CELL // 2))


def test_each_route_has_its_colour(tmp_path):
    grid = wg.Grid.from_text("....\n....\n...#")
    routes = {f"<row\n{y}>": grid.route((0, y), (3, y)) for y in range(3)}
    for several in (routes, list(routes.values())):
        image = wg.draw(several)
        assert [colour_at(image, 1, y) for y in (0, 1)] == [
            ImageColor.getrgb(colour) for colour in palette.ROUTES[:2]
        ]
    wg.export(routes, tmp_path / "a.svg")
    lines = ElementTree.parse(tmp_path / "a.svg").findall("{*}polyline")
    assert [line[0].text for line in lines] == [f"<row {y}>: 3 steps, cost 3" for y in (0, 1)]
    with pytest.raises(wg.WaygridError, match=r"set of routes goes to a \.png, \.svg, \.geojson"):
        wg.export(routes, tmp_path / "a.csv")
    for bad in ([], [grid]):
        with pytest.raises(wg.WaygridError, match="only routes"):
            wg.draw(bad)


def test_walls_margins_and_unknown_space_differ_and_y_runs_up():
    world = wg.Grid.from_occupancy([[0] * 6 + [-1], [0] * 7], 1)
    robot = world.inflated(0.6, units="cells", edge="open", live=True)
    world[0, 0] = wg.WALL
    shades = {0: palette.WALL_SHADE, 1: palette.TIGHT_SHADE, 6: palette.UNSEEN_SHADE}
    for image in (wg.draw(robot), wg.draw(robot.field_from((3, 0)))):
        for x, shade in shades.items():
            assert colour_at(image, x, 1) == tuple(palette.COLOURS[shade])
    assert colour_at(wg.draw(robot.route((2, 0), (4, 0))), 3, 1) == ImageColor.getrgb(palette.ROUTE)


def test_a_shrunk_map_is_the_same_way_up():
    data = np.zeros((3000, 30), np.int8)
    data[:1000] = 100
    assert wg.draw(wg.Grid.from_occupancy(data, 1)).getpixel((5, 1400)) == tuple(
        palette.COLOURS[palette.WALL_SHADE]
    )


def test_a_ros_file_s_unexplored_space_is_drawn_as_unknown():
    colours = {colour for _, colour in wg.draw(wg.load(MAPS / "office.yaml")).getcolors(9999)}
    assert tuple(palette.COLOURS[palette.UNSEEN_SHADE]) in colours


def test_the_terminal_tells_a_margin_from_a_wall(waygrid, write):
    output = waygrid("route", write("a.txt", "#.S.G\n"), "--edge", "open", "--radius", 1).output
    assert output.startswith("#:SoG")


def test_the_command_line_s_falloff_and_centres(waygrid):
    dungeon, ends = MAPS / "dungeon.tmx", ("--from", "6,1", "--to", "11,2", "--json")
    grid = wg.load(dungeon)
    answer = json.loads(waygrid("route", dungeon, *ends, "--margin", 2, "--decay", 1).output)
    curved = grid.inflated(0, margin=2, falloff="exponential", decay=1)
    assert answer["cost"] == pytest.approx(curved.route((6, 1), (11, 2)).cost)
    assert json.loads(waygrid("route", dungeon, *ends, "--size", 2).output)["centres"][0] == [
        112,
        32,
    ]
    assert "give --margin" in waygrid("route", dungeon, *ends, "--decay", 1).output


def test_a_batch_takes_the_options_of_a_route(waygrid, write, tmp_path):
    files = write("a.txt", "....#.\n....#.\n"), write("pairs.csv", "0,0,2,0\n0,0,5,0\n")
    result = waygrid("batch", *files, "--out", tmp_path / "o.csv", "--avoid", "1,0", "--closest")
    rows = list(csv.DictReader((tmp_path / "o.csv").read_text().splitlines()))
    assert [(row["status"], row["steps"]) for row in rows] == [("FOUND", "4"), ("PARTIAL", "5")]
    assert result.exit_code == 1
