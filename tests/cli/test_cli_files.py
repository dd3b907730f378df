"""The command line, on other programs' maps."""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageColor

import waygrid as wg
from formats.test_tiled import IDS, layer, tileset, tmx
from waygrid.playground import server
from waygrid.render import palette

OFFICE = "office.yaml --world --from -0.5,3 --to 8.5,-2.5"
VALLEY = "valley.asc --costs valley-costs.csv --from 1,1"
DUNGEON = "dungeon.tmx --from hero --to chest"


@pytest.fixture
def run(waygrid, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples/maps", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return lambda line: waygrid(*line.split())


def answer(result):
    return json.loads(result.output)


def test_ends_in_the_world_or_by_name(run):
    points = answer(run(f"route {OFFICE} --json"))["points"]
    assert points[0] + points[-1] == pytest.approx([-0.475, 3.025, 8.525, -2.475])
    by_name = answer(run(f"route {DUNGEON} --json"))
    assert by_name == answer(run("route dungeon.tmx --world --from 40,5;40 --to chest --json"))
    assert [1, 10] in answer(run(f"route {DUNGEON} --world --via 24,170 --json"))["cells"]


def test_the_radius_is_in_metres(run):
    grid = wg.load("office.yaml").inflated(5, units="cells")
    route = grid.route(grid.to_cell((-0.5, 3)), grid.to_cell((8.5, -2.5)))
    assert answer(run(f"route {OFFICE} --radius 0.25 --json"))["cost"] == route.cost
    assert route.cost > answer(run(f"route {OFFICE} --json"))["cost"]
    # The bridge is one cell of 30 metres wide.
    codes = [run(f"route {VALLEY} --to 58,1 --radius {radius}").exit_code for radius in (15, 16)]
    assert codes == [0, 1]


@pytest.mark.parametrize("moves", ["", "--moves 4", "--moves 16", "--corners one"])
def test_a_raster_is_charged_by_the_mean_under_any_moves(run, write, moves):
    write("a.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 3")
    assert answer(run(f"route a.asc --from 0,0 --to 1,0 --json {moves}"))["cost"] == 20


def test_diagonals_on_a_staggered_map(run, write):
    write("a.tmx", tmx(tileset(), layer([[1] * 3] * 2), orientation="staggered"))
    cost = answer(run("route a.tmx --from 0,0 --to 1,0 --corners always --json"))["cost"]
    assert cost == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (f"route {DUNGEON} --out a.png", "PNG"),
        (f"compare {DUNGEON} --out a.png", "PNG"),
        (f"field {VALLEY} --out a.png", "PNG"),
        (f"field {VALLEY} --out a.TIF", None),
        ("info dungeon.tmx --out a.png", "PNG"),
        (f"trace {DUNGEON} --out a.gif", "GIF"),
        (f"simulate {DUNGEON} --sight 3 --movers 2 --out a.gif", "GIF"),
    ],
)
def test_out(run, line, kind):
    result, path = run(line), Path(line.split()[-1])
    assert (result.exit_code, f"Wrote {path}" in result.output) == (0, True)
    if kind is None:
        assert wg.load(path).to_world((3, 4)) == wg.load("valley.asc").to_world((3, 4))
    else:
        with Image.open(path) as image:
            assert (image.format, image.is_animated) == (kind, kind == "GIF")


def test_json_is_the_same_in_a_file(run):
    assert run(f"route {DUNGEON} --smooth --json --out a.json").output == Path("a.json").read_text()


def test_the_smoothed_line_goes_to_every_output(run):
    grid = wg.Grid.from_costs([[1] * 9] * 5, placement=wg.Placement((10, 0, 100, 0, 10, 0)))
    grid.save("a.waygrid")
    line = "route a.waygrid --world --from 105,5 --to 185,45 --smooth --out"
    result = run(f"{line} a.csv")
    assert "Smoothed: (105.0, 5.0) (185.0, 45.0)" in result.output
    rows = ["x,y,cost,world_x,world_y", "0,0,0.0,105.0,5.0", "8,4,12.0,185.0,45.0"]
    assert Path("a.csv").read_text().split() == rows
    written = answer(run(f"{line} a.json --json"))
    assert written["smoothed"] == [[105, 5], [185, 45]]
    assert written["smoothed_cells"] == [[0, 0], [8, 4]]
    run(f"{line} a.svg")
    assert 'points="20.00,20.00 340.00,180.00"' in Path("a.svg").read_text()
    run(f"{line} a.png")
    with Image.open("a.png") as image:  # on the line, and on no row or column of centres
        assert image.getpixel((80, 50)) == ImageColor.getrgb(palette.ROUTE)


def test_the_smoothed_line_as_geojson(run):
    written = answer(run(f"route {VALLEY} --to 58,1 --smooth --json --out a.geojson"))
    points = json.loads(Path("a.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert len(points) == len(written["smoothed"]) < len(written["cells"])


def test_info(run):
    lines = run("info valley.asc --costs valley-costs.csv").output.splitlines()
    facts = {line[:13].strip(): line[13:] for line in lines}
    assert facts["Moves"] == "8, corners never, charge mean"
    assert facts["Placement"] == "x 500000 to 501800, y 5200000 to 5201200"
    assert "UTM zone 33N" in facts["CRS"]


def test_info_says_what_a_map_holds_and_what_it_needs(run, write):
    write("a.tmx", tmx(tileset(""), layer(IDS, "Sand&#10;bank")))
    result = run("info a.tmx")
    assert result.exit_code == 2
    assert "Layers       'Sand\\nbank'" in result.stdout
    assert "--walls" in result.stderr
    assert "2 walls; 4 at cost 1" in run("info a.tmx --walls 2").output


def test_play_takes_the_same_options(run, monkeypatch):
    def stop_at(grid, name, *_):
        raise wg.WaygridError(f"{name} {grid.start} {grid.goal} {grid[9, 3]}")

    monkeypatch.setattr(server, "make", stop_at)
    result = run(f"play {DUNGEON} --costs mud=7 --port 0 --no-browser")
    assert "dungeon.tmx (2, 2) (18, 10) 7.0" in result.stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("route office.yaml --from 0.5,3 --to 1,1", "add --world for metres"),
        ("route office.yaml --world --from 50,3 --to 1,1", "off the map"),
        ("route office.yaml --world --from 1,5,2 --to 1,1", "not a point"),
        ("route yard --world", "no world coordinates"),
        ("route yard --walls 1", "walls does not apply to this text map"),
        ("route dungeon.tmx --from hero --to door", "no object is called 'door'.*'chest'"),
        (f"route {OFFICE} --radius -1", "--radius must be"),
        (f"route {OFFICE} --out office.png", "cannot replace it"),
        (f"route {OFFICE} --out a.geojson", "no CRS"),
        (f"route {VALLEY} --to 2,2 --out valley-costs.csv", "cannot replace it"),
        ("route yard --out a.tif", "a route goes to a .png, .svg"),
        ("route yard --out nowhere/a.png", "cannot write"),
        ("trace yard --out a.gif --frontier 3", "prints none"),
    ],
)
def test_bad_input_loses_nothing(run, line, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert re.search(words, result.stderr)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
