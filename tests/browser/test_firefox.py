"""Each mode, saving, tab locks and downloads in Firefox. The other tests run in Chromium."""

import json
import time

import pytest

import waygrid as wg
from browser.player import NEXT_FRAME
from scripts import chromium, firefox

MIDDLE_OF_BUTTON = """(name) => {
    const button = [...document.querySelectorAll("button")]
        .find((each) => each.textContent.trim().startsWith(name) && each.offsetParent);
    button.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
PAINTED_LAYERS = """new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(
    [...document.querySelectorAll("#board-0 canvas")].map((canvas) => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))
))))"""


class FirefoxPlayer:
    def __init__(self, tab):
        self.tab = tab

    def wait_for(self, condition):
        deadline = time.monotonic() + firefox.PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.tab.evaluate(NEXT_FRAME)

    def press(self, name):
        self.tab.click(*self.tab.evaluate(f"({MIDDLE_OF_BUTTON})({json.dumps(name)})"))

    def click(self, x, y):
        self.tab.click(*self.tab.evaluate(f"({chromium.POINT_AT})([{x}, {y}])"))

    def hears(self, text, part="status"):
        self.wait_for(
            lambda: text in self.tab.evaluate(f"document.getElementById('{part}').innerText")
        )

    def reopen(self, text):
        self.hears(text, "recent-maps")
        self.press(text)
        self.hears("Back to")

    def reload(self):
        self.tab.reload()
        self.hears("Drag on the map")

    def download(self, button="Download"):
        folder = self.tab.downloads
        self.press(button)
        # Firefox makes an empty file, and puts the whole one in its place.
        self.wait_for(
            lambda: (
                [path.suffix != ".part" and path.stat().st_size > 0 for path in folder.iterdir()]
                == [True]
            )
        )
        [path] = folder.iterdir()
        grid = wg.load(path)
        path.unlink()
        return grid


@pytest.fixture(scope="module")
def tab():
    with firefox.tab() as tab:
        yield tab


@pytest.fixture
def player(tab, address):
    """On a fresh meadow."""
    tab.goto(f"{address}icon.svg")
    tab.evaluate("sessionStorage.clear()")
    tab.goto(address)
    player = FirefoxPlayer(tab)
    player.hears("Pick a cell")
    yield player
    assert tab.errors == []


@pytest.mark.parametrize(
    ("mode", "result"),
    [
        ("Walk", "Reached (4, 2) in 2 steps for a cost of 2."),
        ("Range", "From (4, 2), a budget of 5 reaches"),
        ("Flow", "Arrows lead to (4, 2) from 69 cells."),
        ("Explain", "Route to (4, 2): 2 steps, cost 2,"),
        ("Compare", "From (4, 4) to (4, 2): finished."),
    ],
)
def test_a_mode_answers_and_draws(player, mode, result):
    player.press(mode)
    player.hears("reaches" if mode == "Range" else "")
    player.click(4, 2)
    player.hears(result)
    assert player.tab.evaluate(PAINTED_LAYERS) == [True, mode != "Walk", True]


def test_build_paints_and_the_browser_keeps_it(player):
    player.press("Build")
    player.click(4, 3)
    player.hears("(4, 3) Rock")
    player.press("Blank")
    player.hears("Made a blank map")
    player.tab.reload()
    player.hears("Drag on the map")
    player.press("Undo")
    player.hears("Undone.")
    player.press("Walk")
    player.click(4, 3)
    player.hears("(4, 3) is a rock.")


def test_a_resize_is_saved_and_downloaded_and_undone(player):
    player.press("Build")
    player.click(0, 9)
    player.tab.evaluate("document.getElementById('height').value = 3")
    player.press("Resize")
    player.hears("The map is now")
    player.reload()
    assert player.download().height == 3
    player.press("Undo")
    player.hears("Undone.")
    assert player.download("Download as text")[0, 9] == wg.WALL


def test_a_map_that_another_tab_has_locked_opens_as_a_copy(player, address):
    player.press("Build")
    player.press("Hills")
    player.hears("Generated")
    player.click(0, 9)
    player.tab.evaluate("import('/saving.js').then(({saved}) => saved())")
    with player.tab.another() as tab:
        tab.goto(address)
        other = FirefoxPlayer(tab)
        other.reopen("hills")
        other.press("Build")
        other.click(9, 9)
        tab.evaluate("import('/saving.js').then(({saved}) => saved())")
        other.reload()
        assert other.download().costs[9, ::9].tolist() == [wg.WALL, wg.WALL]
    player.reload()
    assert (player.download().costs[9, ::9] == wg.WALL).tolist() == [True, False]
