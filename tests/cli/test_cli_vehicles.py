"""A vehicle's route in pictures, in files, on the globe and on the command line."""

import csv
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import shapely
from PIL import Image, ImageColor

import waygrid as wg
from vehicle_oracle import assert_drivable
from waygrid.render import palette

MAPS = Path(__file__).parents[2] / "examples" / "maps"
LANE = "#########\n.........\n#########"
VAN = ["--turning-radius", 2, "--footprint", "2,1"]


def lines_in(path):
    """The points of an SVG's lines, by colour."""
    lines = {}
    for line in ElementTree.parse(path).findall("{*}polyline"):
        points = [point.split(",") for point in line.get("points").split()]
        lines.setdefault(line.get("stroke"), []).append(np.array(points, float))
    return lines


@pytest.mark.parametrize("placement", [None, wg.Placement((0, 1, 0, 1, 0, 0), "pixels")])
def test_a_picture_has_the_body_along_the_way_and_shows_reversing(placement, tmp_path):
    """The second map's axes have changed places, which mirrors it."""
    grid = wg.Grid.from_costs(np.ones((3, 12)), placement=placement)
    start, goal, body = (9, 1, 0), (1, 1, 0), [(-0.5, 0), (1.5, 0), (0, 1)]
    if placement:
        start, goal = ((y + 0.5, x + 0.5, math.pi / 2) for x, y, _ in (start, goal))
        body = [(x, -y) for x, y in body]
    back = grid.route_vehicle(start, goal, turning_radius=9, footprint=body)
    wg.export(back, tmp_path / "back.svg")
    lines = lines_in(tmp_path / "back.svg")
    assert lines[palette.REVERSING][0].tolist() == [[380, 60], [60, 60]]
    ahead, outline = lines[palette.START]
    assert ahead.tolist() == [[380, 60], [440, 60]]
    assert {*map(tuple, outline.tolist())} == {(360, 60), (440, 60), (380, 100)}
    assert len(lines[palette.BODY]) == 3
    colours = {colour for _, colour in wg.draw(back).getcolors(1 << 16)}
    assert {ImageColor.getrgb(palette.BODY), ImageColor.getrgb(palette.REVERSING)} <= colours


def test_a_cropped_picture_holds_the_whole_body():
    grid = wg.Grid.from_costs(np.ones((200, 200)))
    found = grid.route_vehicle((99, 99, 0), (101, 99, 0), turning_radius=2, radius=20)
    pixels = np.asarray(wg.draw(found, crop=True))
    rows, columns = np.nonzero((pixels == ImageColor.getrgb(palette.GOAL)).all(axis=2))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=3)
    assert 700 < np.ptp(columns) < columns.max() < pixels.shape[1] - 10


def test_every_kind_of_trajectory_can_be_drawn_with_others(tmp_path):
    grid = wg.Grid.from_text("....#.\n....#.")
    vehicle = {"turning_radius": 1, "footprint": (0.5, 0.4), "radius": 0.1}
    found = [grid.route_vehicle((1, 1, 0), goal, **vehicle) for goal in ((3, 0), (1, 1), (5, 0))]
    wg.export(found, tmp_path / "all.svg")
    assert len(lines_in(tmp_path / "all.svg")[palette.START]) == 4
    assert all(each._repr_png_().startswith(b"\x89PNG") for each in found)


def test_poses_go_to_csv_and_json(waygrid, write, tmp_path):
    lane, out = write("lane.txt", LANE), tmp_path / "poses.csv"
    ends = "--from", "6,1,0", "--to", "2,1,0"
    assert waygrid("drive", lane, *ends, *VAN, "--out", out).output == (
        f"Route from (6, 1, 0) to (2, 1, 0): 1 part in reverse, length 4, cost 8.\nWrote {out}.\n"
    )
    names, *rows = csv.reader(out.read_text().splitlines())
    assert names == ["x", "y", "yaw", "direction"]
    assert np.array(rows, float) == pytest.approx(
        np.array([[x, 1, 0, -1] for x in range(6, 1, -1)])
    )
    waygrid("drive", lane, *ends, *VAN, "--poses", 3, "--out", out)
    assert len(out.read_text().splitlines()) == 4
    result = waygrid("drive", lane, *ends, *VAN, "--reverse-cost", 1, "--poses", 9, "--json")
    poses = [[6, 1, 0, -1], [2, 1, 0, -1]]
    assert json.loads(result.output) == {"status": "FOUND", "cost": 4, "length": 4, "poses": poses}


@pytest.mark.parametrize(
    "start",
    ["6,1,180deg", "6 1 180°", "(6, 1, -3.141592653589793)", "6;1;180 DEG", "6.0,1.0,-180deg"],
)
def test_a_pose_may_be_typed_in_many_ways(start, waygrid, write):
    result = waygrid("drive", write("lane.txt", LANE), "--from", start, "--to", "2,1", *VAN)
    assert "all forwards, length 4, cost 4." in result.output
    assert "..GoooS.." in result.output


def test_the_options_reach_the_search(waygrid, write):
    def drive(*flags):
        ends = "--from", "6,1,0", "--to", "2,1"
        result = waygrid("drive", write("lane.txt", LANE), *ends, *VAN, *flags, "--json")
        answer = json.loads(result.output)
        assert result.exit_code == (answer["status"] != "FOUND")
        return answer["cost"] or answer["status"]

    assert drive("--penalty", "4,1", 10) == pytest.approx(28)
    assert drive("--avoid", "4,1") == drive("--block", "4,1", "3,1") == "UNREACHABLE"
    assert drive("--no-reverse") == drive("--max-cost", 7) == "LIMIT"
    assert drive("--radius", 0.1) == drive("--footprint", "4,1 -1,0 4,0") == "START_BLOCKED"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--from", "6,1"], "needs a yaw"),
        (["--from", "6,1,90"], "for degrees, write 90deg"),
        (["--to", "2,1 0"], "could be a pose, or a point with decimal commas"),
        (["--footprint", "-2,1"], "'-2,1' is not a length"),
        (["--from", "six,1,0"], "not a cell"),
        (["--to", "60,1,0"], "off the map"),
        (["--footprint", "2"], "not a length and a width"),
        (["--footprint", "wide,1"], "not a length and a width"),
        (["--footprint", ""], "footprint must be"),
        (["--turning-radius", "0"], "above 0"),
        (["--poses", "0"], "spacing must be"),
        (["--poses", "1", "--out", "a.png"], "--poses go to a .csv"),
    ],
)
def test_bad_flags(flags, message, waygrid, write):
    ends = "--from", "6,1,0", "--to", "2,1"
    result = waygrid("drive", write("lane.txt", LANE), *ends, *VAN, *flags)
    assert result.exit_code == 2
    assert message in result.output


def test_a_robots_map_is_in_metres(waygrid, tmp_path):
    start, goal, body = (-0.5, 3, 0), (8.5, -2.5, 1.5), ["--footprint", "0.8x0.45"]
    ends = "--world", "--from", "-0.5,3,0", "--to", "8.5,-2.5,1.5", "--turning-radius", 0.8
    result = waygrid("drive", MAPS / "office.yaml", *ends, *body, "--json")
    office, vehicle = (
        wg.load(MAPS / "office.yaml"),
        {"turning_radius": 0.8, "footprint": (0.8, 0.45)},
    )
    found = office.route_vehicle(start, goal, **vehicle)
    assert_drivable(found, office, start, goal, **vehicle)
    assert json.loads(result.output)["poses"] == found.poses(0.05).tolist()
    waygrid("drive", MAPS / "office.yaml", *ends, *body, "--out", tmp_path / "way.png")
    assert Image.open(tmp_path / "way.png").tobytes() == wg.draw(found).tobytes()


def test_a_levels_lengths_are_in_cells_and_its_places_have_names(waygrid):
    level = wg.load(MAPS / "dungeon.tmx", start="hero", goal="chest")
    ends = "--from", "hero,0", "--to", "chest", "--turning-radius", 0.5, "--footprint", "0.6,0.4"
    answer = json.loads(waygrid("drive", MAPS / "dungeon.tmx", *ends, "--json").output)
    cell, start = level.placement.transform[0], (*level.to_world(level.start), 0)
    found = level.route_vehicle(
        start,
        level.to_world(level.goal),
        turning_radius=cell / 2,
        footprint=(0.6 * cell, 0.4 * cell),
    )
    assert answer["length"] == found.length < math.inf


def test_a_road_goes_to_geojson(waygrid, tmp_path):
    costs, out = MAPS / "valley-costs.csv", tmp_path / "road.geojson"
    ends = "--world", "--from", "500100,5201000,0", "--to", "501700,5201000"
    road = "--turning-radius", 100, "--no-reverse", "--out", out
    assert waygrid("drive", MAPS / "valley.asc", "--costs", costs, *ends, *road).exit_code == 0
    [feature] = json.loads(out.read_text())["features"]
    length = pyproj.Geod(ellps="WGS84").geometry_length(shapely.geometry.shape(feature["geometry"]))
    assert feature["properties"]["length"] == pytest.approx(length, rel=1e-3)


def test_a_projected_raster_gives_the_exact_curve():
    placement = wg.load(MAPS / "ridge.tif").placement
    grid = wg.Grid.from_costs(np.ones((130, 200)), placement=placement)
    x, y = grid.to_world((100, 70))
    found = grid.route_vehicle((x, y, 0), (x, y + 500, math.pi), turning_radius=100, reverse=False)
    assert found.length == pytest.approx(300 + 100 * math.pi, abs=1e-6)


def test_in_degrees_the_radius_the_yaw_and_the_length_are_those_on_the_ground(tmp_path):
    header = "ncols 100\nnrows 100\nxllcorner 10\nyllcorner 60\ncellsize 0.01\n"
    (tmp_path / "north.asc").write_text(header + ("1 " * 100 + "\n") * 100)
    grid = wg.load(tmp_path / "north.asc", crs="EPSG:4326")
    start, goal = (10.3, 60.8, math.pi / 4), (10.5, 60.3, 3)
    road = grid.route_vehicle(start, goal, turning_radius=5000, reverse=False)
    lon, lat = road.poses(200)[:, :2].T
    bearings, _, lengths = pyproj.Geod(ellps="WGS84").inv(lon[:-1], lat[:-1], lon[1:], lat[1:])
    assert lengths.sum() == pytest.approx(road.length, rel=1e-3)
    assert bearings[0] == pytest.approx(45, abs=2)
    turns = np.abs(np.diff(np.unwrap(np.radians(bearings))))[:-1]
    assert 5000 <= (lengths[:-2] / turns).min() < 5500
