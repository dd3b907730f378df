"""The command line, and exports, on 3D maps."""

import json
import shlex

import numpy as np
import pytest
from PIL import Image

import waygrid as wg
from formats.test_volumes import LEVELS, ROWS, VOXELS, stack
from waygrid.cli import main

ENDS = "--from 0,0,0 --to 3,2,1"


@pytest.fixture
def run(waygrid, write, tmp_path, monkeypatch):
    """Runs a command in a folder of maps, checks its exit code, and gives its output."""
    monkeypatch.chdir(tmp_path)
    write("a.3dmap", VOXELS)
    write("a.3dmap.3dscen", ROWS)
    write("ledge.3dmap", "voxel 3 2 4\n0 0 0\n1 0 0\n1 0 1\n2 0 0\n0 1 0\n1 1 0\n2 1 0\n")
    write("open.3dmap", "voxel 5 5 5")

    def run(line, code=0):
        result = waygrid(*shlex.split(line))
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.mark.parametrize(
    ("flags", "cost"),
    [
        ("", 1 + 2**0.5 + 3**0.5),
        ("--moves 6", 6),
        ("--moves 18", 3 * 2**0.5),
        ("--moves 6 --spacing 1,1,4", 9),
        ("--moves 6 --spacing 2", 12),
        ("--moves 6 --within 2", 4),
        ("--moves 6 --via 0,0,1 --via 0,0,0", 8),
        ("--moves 6 --avoid 1,0,0 --avoid 0,1,0 --penalty 0,0,1 10", 16),
        ("--moves 6 --block 0,0,0 1,0,0 --block 0,0,0 0,1,0 --one-way-link 0,0,1 3,2,1 0.5", 1.5),
        ("--moves 6 --to '(1, 0, 1)' --algorithm dijkstra", 2),
        ("--moves 4 --link 0,1,0 0,1,1 7", 12),
    ],
)
def test_a_route(run, flags, cost):
    found = json.loads(run(f"route a.3dmap {ENDS} {flags} --json"))
    assert (found["cost"], found["cells"][0]) == (pytest.approx(cost), [0, 0, 0])


def test_a_route_is_drawn_and_written(run, tmp_path):
    *picture, summary = run(f"route a.3dmap {ENDS}").splitlines()
    assert set("".join(picture)) >= set("SoG")
    assert summary.startswith("Route from (0, 0, 0) to (3, 2, 1): 3 steps, cost 4.1463")
    assert "No route" in run(f"route a.3dmap {ENDS} --moves 8 --out none.png", 1)
    for name in ("r.csv", "r.png", "r.svg"):
        run(f"route a.3dmap --from 0,0,0 --to 0,0,1 --out {name}")
    assert (tmp_path / "r.csv").read_text().split() == ["x,y,z,cost", "0,0,0,0.0", "0,0,1,1.0"]
    run("info a.3dmap --out map.png")
    for name in ("r.png", "none.png", "map.png"):
        with Image.open(name) as image:
            assert image.format == "PNG"


def test_a_walker(run):
    def cost(map_and_flags):
        return json.loads(run(f"route {map_and_flags} --from 0,0,1 --to 2,0,1 --json"))["cost"]

    assert cost("ledge.3dmap --walk 2,1,3") == 2
    assert cost("ledge.3dmap --walk 2,0,3") == 4
    wg.load("ledge.3dmap", moves=wg.Walk(8, climb=0)).save("w.waygrid")
    assert "8, walking, height 2, climb 0, drop 3" in run("info w.waygrid")
    assert "8, walking, height 1, climb 5, drop 6" in run("info w.waygrid --walk 1,5,6")
    assert "8, walking" in run("info ledge.3dmap --walk 2,1,3 --moves 8")
    assert (cost("w.waygrid"), cost("w.waygrid --moves 6")) == (4, 4)


def test_a_round_flyer(run):
    line = "route open.3dmap --from 0,2,2 --to 3,2,2 --spacing 10 --radius"
    assert "cost 30" in run(f"{line} 4")
    assert "(0, 2, 2) is open floor, but too near the map's edge" in run(f"{line} 9", 1)
    assert "Snapped (0, 2, 2) to (1, 2, 2)" in run(f"{line} 9 --snap 1")


def test_a_field(run, tmp_path):
    line = "field a.3dmap --moves 6 --from 0,0,1"
    rows = ["x,y,z,cost", "0,0,0,1", "0,0,1,0", "1,0,1,1", "0,1,1,1"]
    assert run(f"{line} --max-cost 1").split() == rows
    assert "22 cells reached" in run(f"{line} --out f.npy --route 0,0,0 --route-out r.json")
    field = wg.load("a.3dmap", moves=6).field_from((0, 0, 1))
    assert np.array_equal(wg.load("f.npy").costs, field.costs)
    assert json.loads((tmp_path / "r.json").read_text())["cells"] == [[0, 0, 1], [0, 0, 0]]
    assert "Wrote f.png" in run(f"{line} --out f.png")


def test_info(run):
    assert run("info a.3dmap --spacing 1,1,2.5").splitlines() == [
        "Format       Moving AI voxel map",
        "Size         4 x 3 x 2 cells",
        "Moves        26, flying, corners never",
        "Terrain      2 walls; 22 at cost 1",
        "Regions      1",
        "Spacing      1 x 1 x 2.5",
    ]
    assert "4, on each floor\nTerrain      2 walls; 22 at cost 1\nRegions      2" in run(
        "info a.3dmap --moves 4"
    )


def test_a_stack_of_images(run):
    stack("s.tif", LEVELS)
    assert "4 x 2 x 3 cells" in run("info s.tif")
    assert "its pages make a 3D map" in run("field s.tif --from 0,0 --out f.npy --memory 1GB", 2)
    assert "cost 90" in run("route s.tif --moves 6 --from 0,0,0 --to 0,0,1")
    assert "1 step," in run("route s.tif --corners always --from 1,1,1 --to 0,0,0")


def test_check(run, write):
    assert "a.3dmap.3dscen: 2 of 2 rows agree" in run("check a.3dmap")
    write("b.3dscen", ROWS + "0 0 0 0 0 1 2 1\n0 0 0 0 0 2 2 1")
    np.save("a.npy", wg.load("a.3dmap").costs)
    output = run("check a.npy b.3dscen", 1)
    assert "line 5: (0, 0, 0) to (0, 0, 1) should be 2, but the route costs 1" in output
    assert "an end is off the map" in output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("route a.3dmap --from 0,0 --to 1,1,1", "'0,0' is not a cell of a 3D map: give three"),
        ("route a.3dmap --from 0,0,0", "give one with --to X,Y,Z"),
        ("route a.3dmap --from 0,0,0 --to 0,0,2 --radius 0.1", "off the 4 x 3 x 2 map"),
        ("route yard --from 0,0,0", "not a cell of a flat map: give two whole numbers"),
        ("route yard --moves 26", "a rule for three dimensions, and this map is flat"),
        ("route yard --walk 2,1,3", "a rule for three dimensions, and this map is flat"),
        ("route yard --spacing 2", "option spacing does not apply"),
        ("field a.3dmap", "give --from X,Y,Z"),
        ("field a.3dmap --from 1,2,0", "--from (1, 2, 0) is blocked"),
        ("field a.3dmap --from 0,0,0 --out f.tif", "from a 3D map, write .png, .csv or .npy"),
        ("field a.3dmap --from 0,0,0 --out f.npy --memory 1GB", "raster"),
        ("field ledge.3dmap --walk 2,1,3 --to 0,0,3", "cannot stand at --to (0, 0, 3)"),
        ("check ledge.3dmap", "there is no ledge.3dmap.3dscen beside the map"),
        ("check yard a.3dmap.3dscen", "this map is flat"),
        ("crowd yard a.3dmap.3dscen", "a scenario for a 3D map, and the map is flat"),
    ]
    + [
        (f"route a.3dmap {ENDS} {flags}", message)
        for flags, message in [
            ("--smooth", "--smooth is for flat maps"),
            ("--size 2", "--size is for flat maps"),
            ("--turn-cost 1", "--turn-cost is for flat maps"),
            ("--heading 1,0", "--heading is for flat maps"),
            ("--world", "no world coordinates"),
            ("--lonlat", "no world coordinates"),
            ("--avoid lakes.gpkg", "not a cell of a 3D map"),
            ("--link 0,0 1,1 5", "not a cell of a 3D map"),
            ("--burn lakes.gpkg=wall", "--burn does not apply to a 3D map"),
            ("--wrap x", "--wrap does not apply to a flyer"),
            ("--moves 6 --corners one", "it needs --moves 26"),
            ("--spacing 1,2", "spacing must be one number or three"),
            ("--spacing wide", "--spacing"),
            ("--walk 2,1", "not a height, a climb and a drop"),
            ("--walk 0,1,1", "height must be"),
            ("--walk 2,1,3 --moves 26", "--walk goes 4 or 8 ways"),
            ("--walk 2,1,3 --charge mean", "--charge does not apply to a walker"),
            ("--walk 2,1,3 --radius 1", "--radius does not apply to a walker"),
            ("--out r.geojson", "a .geojson file is for flat maps"),
            ("--out r.gpkg", "a .gpkg file is for flat maps"),
        ]
    ],
)
def test_refusals(run, line, message):
    assert message in run(line, 2)


NEEDED = {
    "allocate": "s.csv --out a.csv",
    "batch": "a.csv --out b.csv",
    "contours": "--levels 1 --out a.gpkg",
    "corridor": "--from 0,0,0 --to 1,1,1 --out a.csv",
    "drive": "--from 0,0,0 --turning-radius 1",
    "network": "s.csv --out a.csv",
}


@pytest.mark.parametrize("name", sorted({*main.commands} - {"route", "field", "info", "check"}))
def test_other_commands_take_only_flat_maps(run, name):
    output = run(f"{name} a.3dmap {NEEDED.get(name, '')}", 2)
    assert f"this is a 3D map of 4 x 3 x 2 cells, and waygrid {name} takes only flat" in output


def test_exports(run, tmp_path):
    grid = wg.load("a.3dmap")
    route, nowhere = grid.route((0, 0, 0), (1, 1, 1)), grid.route((0, 0, 0), (1, 2, 0))
    wg.export(nowhere, "r.csv")
    assert (tmp_path / "r.csv").read_text().split() == ["x,y,z,cost"]
    wg.export(np.ma.masked_less(grid.regions(), 1), "a.npy", grid)
    assert np.array_equal(np.load("a.npy"), grid.costs)
    wg.export(wg.plan_crowd(grid, [(0, 0, 0)], [(0, 0, 1)]), "p.csv")
    assert (tmp_path / "p.csv").read_text().split() == ["tick,unit,x,y,z", "0,0,0,0,0", "1,0,0,0,1"]
    for thing, name, message in [
        ([route, nowhere], "a.gpkg", "is for flat maps"),
        (grid.costs, "a.tif", "is for flat maps"),
        (grid.costs[0], "a.npy", r"expected a \[z, y, x\] array"),
        (grid, "a.3dmap", r"a grid goes to a \.png or \.svg file"),
    ]:
        with pytest.raises(wg.WaygridError, match=message):
            wg.export(thing, name, grid)


@pytest.mark.parametrize("as_array", [False, True])
def test_a_recorded_plan_is_asked_again(run, tmp_path, as_array):
    grid, extras = wg.load("a.3dmap", moves=6), np.zeros((2, 3, 4))
    extras[1, 2, 3] = 10
    penalty = extras if as_array else {(3, 2, 1): 10}
    world = wg.SimulatedWorld(grid, (0, 0, 0))
    wg.navigate(world, (3, 2, 1), record="plans", penalty=penalty, via=[(0, 0, 1)])
    first = min((tmp_path / "plans").glob("*.waygrid"))
    found = json.loads(run(f"route plans/{first.name} --json"))
    assert (found["cost"], found["cells"][1]) == (16, [0, 0, 1])
