"""The playground's server, over loopback. tests/browser has the page."""

import http.client
import json
import socket
import zlib
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest
from starlette.exceptions import HTTPException

import waygrid as wg
from scripts.chromium import serving
from waygrid import generate
from waygrid.playground import recording, store
from waygrid.playground.scenes import SCENES
from waygrid.playground.snippet import snippet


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
    for name in (path, "meadow"):
        assert send(f"/api/open?name={name}") == (400, f"{name}: the file is empty".encode())
    assert fields(send(f"/api/open?name={path}", b"..")[1])["width"] == 2
    assert path.read_text() == "...."


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("open?name=a.txt", b"." * 4097, "limit is 4096 x 4096"),
        ("open?name=a.txt", b".\n" * 1_000_000, "limit is 4096 x 4096"),
        ("open?name=a.map", b"type octile\nheight 5000\nwidth 1\nmap\n", "limit is 4096 x 4096"),
        ("receive/5000/1", b"", "limit is 4096 x 4096"),
        ("receive/1/1", b"junk", "deflated"),
        ("receive/1/1", zlib.compress(bytes(10**7)), "has 9 bytes"),
        ("generate", {"kind": "maze", "width": 4097, "height": 1}, "limit is 4096 x 4096"),
        ("generate", {"kind": [], "width": 4, "height": 4}, "maze, cave or hills"),
        ("scenes/99", b"", "no scene 99"),
        ("maps/KEY/route", b"[" * 100_000, "JSON object"),
        ("maps/KEY/route", {"start": 0, "goal": 100}, "off the 10 x 10 map"),
        ("maps/KEY/trace", {"start": 0.5, "goal": 1}, "whole number"),
        ("maps/KEY/python", {"start": 0, "goal": 1, "algorithm": "');x"}, "unknown algorithm"),
        ("maps/KEY/edit", {"edits": [[0]]}, "[cell, cost]"),
        ("maps/KEY/edit", {"edits": [[1, None], [2, -1]]}, "negative"),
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
    assert maps.get(first).width == 10
    with pytest.raises(HTTPException):
        maps.get(second)


def test_a_long_trace_is_cut_but_keeps_its_answer(monkeypatch):
    monkeypatch.setattr(recording, "MAX_TRIPS", 5)
    reply = recording.record(wg.load("meadow").search((4, 4), (6, 4)), 10)
    assert b'["taken", "int32", 5]' in reply
    assert (fields(reply)["cost"], fields(reply)["expanded"]) == (8, 48)


@pytest.mark.parametrize("side", [20, 200])
def test_a_snippet_reproduces_the_route(side):
    costs = generate.hills(side, side).costs * np.random.default_rng(0).random((side, side))
    grid, ends = wg.Grid.from_costs(costs, moves=wg.Moves(8, "one")), ((0, 0), (side - 1, 9))
    names = {}
    exec(snippet(grid, *ends, "astar"), names)
    assert names["route"] == grid.route(*ends)


def test_the_scenes_show_what_they_say():
    stuck, short, free, wander, sealed = (
        [grid.route(grid.start, grid.goal, algorithm=name) for name in scene.algorithms]
        for scene in SCENES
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
