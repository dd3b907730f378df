"""What an earlier playground stored, and the links that it wrote, still open whole.

The file has the contents of that page's IndexedDB and session storage, and for each of its maps and
links, the file that the page downloaded.
"""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg

STORED = (Path(__file__).parents[1] / "stored" / "browser-indexeddb-1.json").read_text("utf-8")
DOWNLOADS, LINKS = (json.loads(STORED)[part] for part in ("downloads", "links"))

RESTORE = """async (text) => {
    const makers = {
        Map: (of) => new Map(of), Float64Array: (of) => new Float64Array(of), Number,
        undefined: () => undefined,
    };
    const {database, session} = JSON.parse(text, (_, it) => it?.$ ? makers[it.$](it.of) : it);
    Object.assign(sessionStorage, session);
    const request = indexedDB.open("waygrid", database.version);
    request.onupgradeneeded = () => {
        const entries = request.result.createObjectStore("entries", {keyPath: "id"});
        const parts = request.result.createObjectStore("parts");
        for (const [, entry] of database.entries) entries.put(entry);
        for (const [key, part] of database.parts) parts.put(part, key);
    };
    await new Promise((done) => { request.onsuccess = done; });
    request.result.close();
}"""


@pytest.fixture
def upgraded(player, address):
    """A tab that had the earlier page open, and has been reloaded."""
    empty = '<link rel="icon" href="icon.svg">'  # a page of the same origin, with no database open
    player.page.route("**/empty", lambda route: route.fulfill(body=empty, content_type="text/html"))
    player.page.goto(f"{address}empty")
    player.page.evaluate("""new Promise((done) => {
        indexedDB.deleteDatabase("waygrid").onsuccess = done;
    })""")
    player.page.evaluate(RESTORE, STORED)
    player.page.goto(address)
    player.wait_until_ready()
    return player


@pytest.fixture
def holds(tmp_path):
    def holds(player, download):
        (path := tmp_path / "stored.waygrid").write_bytes(base64.b64decode(download))
        grid, expected = player.download(), wg.load(path)
        assert player.read("world", "[...world.map.costs]") == expected.costs.ravel().tolist()
        for part in ("costs", "heights", "moves", "start", "goal", "links", "blocks", "placement"):
            np.testing.assert_equal(getattr(grid, part), getattr(expected, part), part)

    return holds


def test_each_stored_map_opens_from_the_list(upgraded, holds):
    *others, last = DOWNLOADS
    holds(upgraded, DOWNLOADS[last])
    expect(upgraded.recent_maps().locator("canvas[width]")).to_have_count(len(others))
    for title in others:
        upgraded.reopen(title)
        expect(upgraded.page.locator("#map-name")).to_have_text(title)
        holds(upgraded, DOWNLOADS[title])


def test_a_stored_history_still_goes_both_ways(upgraded, holds):
    upgraded.press("Build", "Redo")
    assert upgraded.download()[4, 2] == wg.WALL
    upgraded.press(*["Undo"] * 12)
    assert upgraded.download()[0, 9] == wg.WALL  # the first stroke on the first map
    upgraded.press("Undo")
    assert np.array_equal(upgraded.download().costs, wg.load("meadow").costs)
    upgraded.reload()
    upgraded.press(*["Redo"] * 12)
    holds(upgraded, [*DOWNLOADS.values()][-1])


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:3])
def test_a_link_opens(visit, address, holds, link):
    player = visit(f"{address}#{link}")
    holds(player, LINKS[link])
    assert player.copied("Share link") == f"{address}#{link}"
