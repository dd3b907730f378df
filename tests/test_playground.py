"""The playground's server, over loopback. tests/browser has the page."""

import http.client
import itertools
import json
import socket
import zlib
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from starlette.exceptions import HTTPException

import waygrid as wg
from formats.test_volumes import LEVELS, stack
from scripts.chromium import serving
from waygrid import generate
from waygrid._inputs.options import ALGORITHMS
from waygrid.playground import metadata, recording, store
from waygrid.playground.answers import pack_route
from waygrid.playground.scenes import SCENES
from waygrid.playground.snippet import snippet
from waygrid.playground.upload import Upload
from waygrid.playground.wording import reworded


@pytest.fixture(scope="module")
def send():
    with serving(wg.load("meadow"), "meadow") as address:
        assert address.startswith("http://127.0.0.1:")

        def send(path, body=b"", method="POST", **headers):
            with closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
                data = json.dumps(body) if isinstance(body, dict) else body
                named = {name.replace("_", "-"): value for name, value in headers.items()}
                connection.request(method, path, data, named)
                response = connection.getresponse()
                return response.status, response.read()

        yield send


def upload(files, **settings):
    listed = [(name, len(data)) for name, data in files.items()]
    return b"\n".join(
        [json.dumps({"files": listed, **settings}).encode(), b"".join(files.values())]
    )


def fields(reply):
    return json.loads(reply[8 : 8 + int.from_bytes(reply[:8], "little")])["fields"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_foreign_requests_are_refused(send, headers):
    assert send("/api/first", **headers)[0] == 403


def test_no_path_in_a_request_is_read(send, write):
    assert send("/", method="GET")[0] == 200
    assert send("/../app.py", method="GET")[0] == 404
    path = write("a.txt", "....")
    for name, shown in ((str(path), "a.txt"), ("meadow", "meadow")):
        assert send("/api/open", upload({name: b""})) == (
            400,
            f"{shown}: the file is empty".encode(),
        )
    assert fields(send("/api/open", upload({str(path): b".."}))[1])["width"] == 2
    assert path.read_text() == "...."


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("open", upload({"a.txt": b"." * 4097}), "limit is 4096 x 4096"),
        ("open", upload({"a.txt": b".\n" * 1_000_000}), "limit is 4096 x 4096"),
        ("open", upload({"a.map": b"type octile\nheight 5000\nwidth 1\nmap\n"}), "4096 x 4096"),
        ("open", upload({}), "1 to 1000 files"),
        ("open", upload({"a/..": b"."}), "cannot be a file's name"),
        ("open", upload({"NUL.txt": b"."}), "cannot be a file's name"),
        ("open", upload({"a" * 300: b"."}), "too long"),
        ("open", upload({"a/b.txt": b".", "c\\b.txt": b"."}), "two of the files"),
        ("open", upload({"a.txt": b".."})[:-1], "should have 2 bytes"),
        ("open", upload({"a.txt": b"."}, map="b.txt"), "no map called"),
        ("open", upload({"a.txt": b"."}, options={"companions": "/"}), "has no option"),
        ("receive/5000/1", b"{}", "width must be a whole number from 1 to 4096"),
        ("receive/1/1", b"{}\njunk", "deflated"),
        ("receive/1/1", b"{}\n" + zlib.compress(bytes(10**7)), "must be 8 bytes"),
        ("receive/1/1", b'{"placement": 3}\n' + zlib.compress(bytes(8)), "wg.Placement"),
        (
            "receive/1/1",
            b'{"blocks": [[0, 1]]}\n' + zlib.compress(bytes(8)),
            "a cell of the 1 x 1 map",
        ),
        ("generate", {"kind": "maze", "width": 4097, "height": 1}, "from 1 to 4096"),
        ("generate", {"kind": [], "width": 4, "height": 4}, "maze, cave or hills"),
        ("maps/KEY/crowd", {"cells": [0, 0], "goals": [1]}, "share a cell"),
        ("maps/KEY/crowd", {"cells": [0] * 501, "goals": [1]}, "at most 500"),
        ("maps/KEY/crowd", {"cells": [0], "goals": []}, "one or two"),
        ("maps/KEY/hatch", {"cells": [], "goals": [1], "size": 501}, "from 0 to 500"),
        ("scenes/99", b"", "no scene 99"),
        ("maps/KEY/route", b"[" * 100_000, "JSON object"),
        ("maps/KEY/route", {"start": 0, "goal": 100}, "from 0 to 99, not 100"),
        ("maps/KEY/trace", {"start": 0.5, "goal": 1}, "whole number"),
        ("maps/KEY/python", {"start": 0, "goal": 1, "algorithm": "');x"}, "unknown algorithm"),
        ("maps/KEY/edit", {"edits": [[0]]}, "[cell, cost]"),
        ("maps/KEY/edit", {"edits": [[1, None], [2, -1]]}, "from 0 up"),
        ("maps/KEY/edit", {"edits": [[1, None]], "links": [[1, 1, 0]]}, "two cells"),
        ("maps/KEY/edit", {"edits": [[1, None]], "moves": {"steps": [[]]}}, "a step is two"),
        ("maps/KEY/edit", {"edits": [[1, None]], "moves": {"ways": 4}}, "wg.Moves"),
        ("maps/KEY/range", {"start": 0, "budget": -1}, "the budget"),
        ("maps/KEY/walk", {"begin": True, "start": 0, "goal": 1, "sight": 21}, "from 1 to 20"),
        ("maps/KEY/walk", b'{"begin": true, "start": 0, "goal": 1}\njunk', "a memory must"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_are_refused_and_change_nothing(send, path, body, words):
    key = fields(send("/api/first")[1])["key"]
    status, message = send(f"/api/{path.replace('KEY', key)}", body)
    assert status == 400
    assert words in message.decode()
    assert fields(send(f"/api/maps/{key}/route", {"start": 0, "goal": 2})[1])["cost"] == 2


def test_a_large_upload_is_refused_before_it_is_sent(send):
    status, message = send("/api/open", Content_Length=str(64 * 2**20 + 1))
    assert (status, message) == (413, b"That is too large: the limit is 64 MB.")


def test_the_store_drops_the_map_used_longest_ago(monkeypatch):
    monkeypatch.setattr(store, "MAX_TOTAL_CELLS", 250)
    maps = store.Store()
    first, second = maps.add(wg.load("meadow")), maps.add(wg.load("meadow"))
    maps.get(first)
    maps.add(wg.load("meadow"))
    assert maps.get(first).grid.width == 10
    with pytest.raises(HTTPException):
        maps.get(second)


def test_a_navigator_under_fog_counts_against_the_store(send, monkeypatch):
    monkeypatch.setattr(store, "MAX_TOTAL_CELLS", 250)
    first, second = (fields(send("/api/first")[1])["key"] for _ in range(2))
    question = {"begin": True, "start": 0, "goal": 1}
    assert send(f"/api/maps/{first}/walk", question)[0] == 200
    assert send(f"/api/maps/{second}/walk", question | {"sight": 2})[0] == 200
    assert send(f"/api/maps/{first}/walk", question)[0] == 404


def test_links_past_the_limit_are_refused(send, monkeypatch):
    monkeypatch.setattr(metadata, "MAX_PASSAGES", 1)
    edit = f"/api/maps/{fields(send('/api/first')[1])['key']}/edit"
    for to in (5, 6):  # the second takes the place of the first
        assert send(edit, {"edits": [[0, 1]], "links": [[0, to, 1]]})[0] == 200
    status, message = send(edit, {"edits": [[1, 1]], "links": [[1, 5, 1]]})
    assert (status, message) == (
        400,
        b"the map has 2 portals, counting each way, and the playground's limit is 1",
    )


@pytest.mark.parametrize("sight", [None, 2])
def test_a_walk_is_the_journey_of_the_library(send, sight):
    path = f"/api/maps/{fields(send('/api/first')[1])['key']}/walk"
    cells = [44]
    while cells[-1] is not None:
        question = {"start": cells[-1], "goal": 99, "ticks": 3, "sight": sight}
        ticks = fields(send(path, question | {"begin": len(cells) == 1})[1])["ticks"]
        cells += [tick["next"] for tick in ticks]
    journey = wg.navigate(wg.SimulatedWorld(wg.load("meadow"), sight=sight), (9, 9))
    assert cells[:-1] == [10 * y + x for x, y in journey.cells]


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("tiles.png tiles.tsx a.tmx", "a.tmx"),
        ("a.pgm a.YAML", "a.YAML"),
        ("costs.csv costs.json a.tfw a.tif", "a.tif"),
        ("one.ldtkl a.ldtk", "a.ldtk"),
    ],
)
def test_the_map_is_told_from_its_companions(names, chosen):
    assert Upload({"files": [[name, 0] for name in names.split()]}, b"").name == chosen


def test_a_companion_comes_from_the_upload_alone(send, write):
    image = write("a.pgm", "P2 2 1 255 0 255 ")
    lines = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: .6\nfree_thresh: .2"
    files = {"a.yaml": f"image: {image}\n{lines}".encode()}
    problem = fields(send("/api/open", upload(files))[1])["problem"]
    assert problem == "a.yaml: it needs the file 'a.pgm', which is missing"
    files["../../a.pgm"] = b"P2 3 1 255 0 255 255 "
    assert fields(send("/api/open", upload(files))[1])["width"] == 3


def test_a_3d_map_is_refused(send, tmp_path):
    status, reply = send("/api/open", upload({"a.3dmap": b"voxel 900 900 900"}))
    assert status == 400
    assert b"a 3D map of 900 x 900 x 900 cells, and the playground takes only flat" in reply
    wg.Grid3D.from_costs(LEVELS).save(tmp_path / "a.waygrid")
    for path in tmp_path / "a.waygrid", stack(tmp_path / "a.tif", LEVELS):
        reply = send("/api/open", upload({path.name: path.read_bytes()}))[1]
        assert b"the playground takes only flat" in reply


def test_a_long_trace_is_cut_but_keeps_its_answer(monkeypatch):
    monkeypatch.setattr(recording, "MAX_TRIPS", 5)
    reply = recording.record(wg.load("meadow"), (4, 4), (6, 4), "auto")
    assert b'["taken", "int32", 5]' in reply
    assert (fields(reply)["cost"], fields(reply)["expanded"]) == (8, 48)


@pytest.mark.parametrize("side", [20, 200])
def test_a_snippet_reproduces_the_route(side):
    costs = generate.hills(side, side).costs * np.random.default_rng(0).random((side, side))
    grid, ends = wg.Grid.from_costs(costs, moves=wg.Moves(8, "one")), ((0, 0), (side - 1, 9))
    names = {}
    exec(snippet(grid, *ends, "astar"), names)
    assert names["route"] == grid.route(*ends)


def test_a_thin_wall_outlasts_moves_that_have_no_such_step():
    wall = (0, 0), (1, 2)
    grid = wg.Grid.from_costs(np.ones((3, 3)), moves=16)
    grid.block(*wall, both_ways=False)
    grid = metadata.remade(grid, moves=wg.Moves(4))
    assert (grid.blocks, grid.links) == ({wall}, {})
    names = {}
    exec(snippet(grid, *wall, "auto"), names)
    assert names["route"].cost == 3


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "x: give --walls 1 or --walls 0 (walls= in Python)",
            "x: fill in “Walls” with 1 or “Walls” with 0",
        ),
        ("x: give --crs (crs= in Python)", "x: fill in “CRS”"),
        ("--layer for each, with --walls for one", "“Layer” for each, with “Walls” for one"),
        ("x: give --level NAME (level= in Python)", "x: fill in “Level” with a name"),
        ("a layer 'NAME' (`header` skips it)", "a layer 'NAME' (“Header” skips it)"),
        ("x: crs must be a or, in Python, a b, not 1", "x: “CRS” must be a, not 1"),
        ('--crs none (crs="none" in Python, or a Placement)', "“CRS” with none"),
        ("give one (with --world on a command line)", "give one"),
        ("no layer '--walls' in a--walls.tmx", "no layer '--walls' in a--walls.tmx"),
    ],
)
def test_flags_become_the_names_of_boxes(message, expected):
    assert reworded(message, ["walls", "crs", "layer", "level", "header"]) == expected


@pytest.mark.parametrize(
    ("name", "data", "ending"),
    [
        ("a.tmx", b"<map>\n<", "or cut short (see line 2)"),
        ("a.tif", b"II*\0junkjunk", "or cut short"),
        ("a.waygrid", b"junk", "is not a saved grid"),
        ("a.txt", b"0 1\n1 0", "and ground as ."),
    ],
)
def test_a_message_has_nothing_of_python_or_of_a_parser(name, data, ending):
    with pytest.raises(wg.WaygridError) as refusal:
        Upload({"files": [[name, len(data)]]}, data).open()
    assert str(refusal.value).endswith(ending)


@pytest.mark.parametrize("moves", [4, 8, 16, 32, wg.Moves(8, diagonal=1)], ids=repr)
@pytest.mark.parametrize("placement", [None, wg.Placement((30, 0, 0, 0, -10, 0), surface="plane")])
def test_steps_are_priced_as_the_line_that_they_make(moves, placement):
    costs = np.random.default_rng(0).integers(1, 9, (6, 9))
    grid = wg.Grid.from_costs(costs, moves=moves, placement=placement)
    route, expected = grid.route((0, 0), (8, 5)), 0
    for a, b in itertools.pairwise(route.array):
        xs, ys = np.rint(np.linspace(a, b, 10_000)).astype(int).T
        expected += costs[ys, xs].mean() * np.hypot(*((b - a) * ((30, 10) if placement else 1)))
    reply = fields(pack_route(grid, route, (0, 0), (8, 5), with_line=True))
    assert reply["costAsLine"] == pytest.approx(expected, rel=1e-3)


def test_the_scenes_show_what_they_say():
    stuck, short, free, wander, sealed = (
        [grid.route(grid.start, grid.goal, algorithm=name) for name in scene.algorithms]
        for scene in SCENES
        if scene.algorithms
        for grid in [scene.grid()]
    )
    assert stuck[0].expanded > 2 * stuck[0].steps
    assert (short[1].steps - short[0].steps, short[1].cost < short[0].cost / 2) == (2, True)
    assert (free[1].steps - free[0].steps, free[1].cost < free[0].cost) == (4, True)
    assert (wander[0].cost, wander[0].expanded > 4 * wander[1].expanded) == (wander[1].cost, True)
    assert sealed[0].status is wg.Status.UNREACHABLE


def test_a_busy_port_gets_a_plain_message(waygrid):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = waygrid("play", "--no-browser", "--port", busy.getsockname()[1])
    assert result.exit_code == 2
    assert "already in use: choose another with --port" in result.stderr


def test_the_page_has_a_title_for_each_algorithm():
    script = (Path(wg.__file__).parent / "playground/static/algorithms.js").read_text("utf-8")
    assert [name for name in ALGORITHMS if f'["{name}", ' not in script] == []


def test_a_sweep_finds_a_route_but_cannot_be_watched(send):
    address = f"/api/maps/{fields(send('/api/first')[1])['key']}"
    question = {"start": 0, "goal": 2, "algorithm": "sweep"}
    route = fields(send(f"{address}/route", question)[1])
    assert (route["algorithm"], route["cost"]) == ("sweep", 2)
    for job in ("trace", "python"):
        status, message = send(f"{address}/{job}", question)
        assert (status, message.endswith(b"use astar")) == (400, True)
