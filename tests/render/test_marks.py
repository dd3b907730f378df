"""Pictures show a route's stops and links, a corridor's ends and a network's sites."""

import pickle
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

import waygrid as wg
from waygrid.render import palette, picture
from waygrid.render.several import label_for

CELL = 40  # pixels, on a small map
SPLIT = "....#....\n....#....\n....#...."


@pytest.fixture
def linked():
    grid = wg.Grid.from_text(SPLIT)
    grid.link((2, 1), (6, 1), 1)
    return grid


def shows(image, colour, x, y):
    """Whether the cell has a pixel of just this colour."""
    pixels = np.asarray(image)[y * CELL : (y + 1) * CELL, x * CELL : (x + 1) * CELL]
    return bool((pixels == ImageColor.getrgb(colour)).all(axis=2).any())


def exported(thing, path, grid=None):
    wg.export(thing, path, grid)
    with Image.open(path) as image:
        return image.convert("RGB")


@pytest.mark.parametrize("several", [False, True])
def test_a_route_has_its_stops_and_its_links(linked, tmp_path, several):
    route = linked.route((0, 0), (8, 0), via=[(0, 2), (8, 2)])
    image = wg.draw([route] if several else route)
    assert shows(image, palette.STOP, 0, 2)
    assert shows(image, palette.STOP, 8, 2)
    over_link = np.asarray(image)[3 * CELL // 2, 3 * CELL : 6 * CELL]
    assert 0.3 < (over_link == ImageColor.getrgb(palette.ROUTE)).all(axis=1).mean() < 0.9

    wg.export([route] if several else route, tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    (link,) = root.findall("{*}line")
    assert [float(link.get(name)) for name in ("x1", "x2")] == [2.5 * CELL, 6.5 * CELL]
    stops = [(text.text, float(text.get("x"))) for text in root.findall("{*}text")]
    assert stops == [("1", 0.5 * CELL), ("2", 8.5 * CELL)]


def test_stops_and_links_on_the_command_line(waygrid, write, tmp_path):
    question = "route", write("a.txt", SPLIT), "--from", "0,1", "--to", "8,0", "--via", "8,1"
    question += "--link", "2,1", "6,1", 1
    assert waygrid(*question).output.split()[:2] == ["....#...G", "SoL.#.LoV"]
    waygrid(*question, "--smooth", "--out", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert shows(image, palette.STOP, 8, 1)


def test_the_links_that_join_a_globe_are_not_drawn(tmp_path):
    placement = wg.Placement((10, 0, -185, 0, -10, 15), surface="ellipsoid")
    grid = wg.Grid.from_costs(np.ones((3, 37)), placement=placement)
    route = grid.route((2, 1), (34, 1))
    assert route.steps == 5
    wg.export(route, tmp_path / "a.svg")
    assert "<line" not in (tmp_path / "a.svg").read_text()


def test_a_corridor_is_darkest_on_the_best_route_and_has_its_ends(waygrid, write, tmp_path):
    path = write("a.txt", "\n".join(["........."] * 5))
    grid = wg.load(path)
    extra = grid.corridor([(0, 1), (0, 2)], (8, 2))
    image = exported(extra, tmp_path / "a.png", grid)
    assert shows(image, palette.colour_of(palette.HEAT_SHADES[-1]), 4, 2)
    assert shows(image, palette.START, 0, 1)
    assert shows(image, palette.ROUTE, 8, 2)
    ends = "--from", "0,1", "--from", "0,2", "--to", "8,2"
    waygrid("corridor", path, *ends, "--out", tmp_path / "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()

    assert type(extra) is np.ndarray
    assert extra.flags.writeable
    assert np.array_equal(pickle.loads(pickle.dumps(extra)), extra)
    assert not shows(exported(extra[::-1], tmp_path / "c.png", grid), palette.START, 0, 1)


def test_a_corridor_with_no_route_has_its_ends(tmp_path):
    grid = wg.Grid.from_text(SPLIT)
    image = exported(grid.corridor((0, 0), (8, 2)), tmp_path / "a.png", grid)
    assert shows(image, palette.START, 0, 0)


def test_a_network_has_all_of_each_site_even_with_no_route(tmp_path):
    grid = wg.Grid.from_text(SPLIT)
    sites = {"a": (3, 2), "wood": [(0, 0), (0, 1), (0, 2)], "island": (7, 2)}
    image = exported(wg.gis.routes_between(grid, sites), tmp_path / "a.png")
    assert all(shows(image, palette.START, *cell) for cell in [(3, 2), (0, 0), (7, 2)])
    assert shows(image, palette.INK, 7, 1)  # its name


def test_a_name_is_written_in_letters_that_the_font_has():
    assert [label_for(name, 3) for name in ("São Tomé", "東京", 7)] == ["Sao Tome", "no. 3", "7"]


def test_chokepoints_have_their_ends(waygrid, write, tmp_path):
    waygrid("chokepoints", write("a.txt", "S..G"), "--out", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert shows(image, palette.START, 0, 0)
        assert shows(image, palette.GOAL, 3, 0)


def test_a_small_patch_on_a_large_map_is_as_large_as_a_dot(tmp_path):
    grid = wg.Grid.from_costs(np.ones((100, 1000)))
    image = exported(grid.corridor([(50, 50), (51, 50)], (900, 9)), tmp_path / "a.png", grid)
    assert (np.asarray(image)[:100] == ImageColor.getrgb(palette.START)).all(axis=2).sum() > 100


def numbers_in(path):
    """The text, the colour and the centre of each numbered dot in an SVG."""
    parts = list(ElementTree.parse(path).getroot())
    return [
        (text.text, dot.get("fill"), float(dot.get("cx")), float(dot.get("cy")))
        for dot, text in pairwise(parts)
        if text.tag.endswith("text")
    ]


def test_a_tours_stops_are_numbered_in_its_own_order_and_the_last_is_not_hidden(tmp_path):
    grid = wg.Grid.from_text(".......")
    wg.export(grid.route((0, 0), None, via=[(6, 0), (2, 0)], order="best"), tmp_path / "a.svg")
    first, last = numbers_in(tmp_path / "a.svg")
    assert first == ("1", palette.STOP, 100, 20)
    assert last[:2] == ("2", palette.STOP)
    assert 220 < last[2] < 240  # beside the goal's dot


def test_rounds_are_shown_in_pictures_and_tables(tmp_path, waygrid, write):
    grid = wg.Grid.from_text("S..~..G")
    march = grid.route((0, 0), (6, 0), points_per_round=3)
    wg.export(march, tmp_path / "a.svg")
    numbers = numbers_in(tmp_path / "a.svg")
    assert [number[:3] for number in numbers[:2]] == [
        ("1", palette.ROUND, 100),
        ("2", palette.ROUND, 140),
    ]
    assert numbers[2][0] == "3"
    assert wg.draw(march).getpixel((91, 20)) == ImageColor.getrgb(palette.ROUND)
    wg.export(march, tmp_path / "a.csv")
    assert [row[-1] for row in (tmp_path / "a.csv").read_text().split()[1:]] == list("0112333")
    printed = waygrid("route", write("map.txt", "S..~..G"), "--points-per-round", 3).output
    assert printed.startswith("SoRRooG")


def test_a_field_of_rounds_has_a_scale_of_whole_rounds(monkeypatch):
    footers = []
    monkeypatch.setattr(
        picture, "with_footer", lambda _, text, scale, key: footers.append((text, scale))
    )
    wg.draw(wg.Grid.from_text("." * 8).field_from((0, 0), points_per_round=1))
    [(text, scale)] = footers
    assert (text, scale.labels) == ("The fewest rounds, for 8 cells", ["0", "2", "4", "6", "8"])
