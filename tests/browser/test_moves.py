"""Hex boards, and all else that a file can say about movement."""

import math
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts import chromium
from waygrid import generate
from waygrid.moves import LAYOUTS

DEGREES = wg.Placement((1, 0, 10, 0, -1, 60), crs='"""\\ é', surface="ellipsoid")
GLOBE = wg.Placement((45, 0, -180, 0, -22.5, 90), surface="ellipsoid")
KINDS = {
    "hex": (wg.Moves.hex("even-q", wrap="xy"), None),
    "staggered": (wg.Moves.staggered("odd-r", 8, "one"), None),
    "knight": (wg.Moves.custom([(1, 2), (2, 1), (-1, 2), (2, -1), (0, -1)], jump=True), None),
    "wrapped": (wg.Moves(8, diagonal=1.5, wrap="x"), None),
    "globe": (wg.Moves(8, charge="mean", wrap="x"), GLOBE),
    "on the ground": (wg.Moves(8, "always", charge="mean"), DEGREES),
}


def same(a, b):
    assert np.array_equal(a.costs, b.costs)
    for part in ("moves", "start", "goal", "links", "blocks", "placement"):
        assert getattr(a, part) == getattr(b, part), part


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hexagons_are_laid_out_picked_and_painted(player, layout):
    player.open("S" + "\n".join(["......"] * 6)[1:])
    player.choose("Moves", f"hex-{layout}")
    grid = player.download()
    assert grid.moves == wg.Moves.hex(layout)
    middle = np.array(chromium.point_at(player.page, 2, 3))
    for cell in grid.neighbors((2, 3)):
        apart = chromium.point_at(player.page, *cell) - middle
        assert math.hypot(*apart) == pytest.approx(player.cell_size())
        for share, picked in ((0.53, cell), (0.47, (2, 3))):
            player.page.mouse.move(*(middle + share * apart))
            player.hears(f"Route to {picked}: {grid.route((0, 0), picked).steps} steps")
    player.press("Build")
    player.drag((0, 5), (5, 0))
    assert not player.download().reachable((0, 0), (5, 5))


def test_hexagons_by_touch_and_keyboard_in_every_mode(phone):
    phone.choose("Moves", "hex-odd-q")
    grid = phone.download()
    cost = grid.route((4, 4), (6, 4)).cost
    phone.tap(6, 4)
    phone.hears(f"for a cost of {cost:g}.")
    for mode, message in (("Explain", "Route to (5, 2)"), ("Flow", "Arrows lead to (5, 2)")):
        phone.press(mode)
        phone.board.focus()
        phone.keys("Up Up Right Enter")
        phone.hears(message)
    phone.press("Compare")
    phone.tap(6, 4)
    expect(phone.page.locator("#score-1")).to_contain_text(f"cost {cost:g},")
    phone.press("Range")
    phone.hears(f"reaches {len(grid.field_from((4, 4), max_cost=5).cells()) - 1} cells")


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_in_a_file_is_lost(visit, kind):
    moves, placement = KINDS[kind]
    grid = wg.Grid.from_costs(generate.hills(8, 8).costs, moves=moves, placement=placement)
    grid.start, grid.goal = (0, 0), (7, 6)
    grid.link((1, 2), (4, 4), 0.25, both_ways=False)
    grid.block(*grid.route(grid.start, grid.goal).cells[-2:])
    route = grid.route(grid.start, grid.goal)
    figures = f"cost of {route.cost:.2f}".rstrip("0").rstrip(".")

    with chromium.serving(wg.load("meadow"), "meadow") as address:
        player = visit(address)
        player.open(grid)
        expect(player.page.get_by_text("Thin wall", exact=True)).to_be_visible()
    with chromium.serving(wg.load("yard"), "yard", urlsplit(address).port):
        player.choose("Speed", "256")
        player.click(7, 6)
        player.hears(f"Reached (7, 6) in {route.steps} steps for a {figures}.")
        assert player.walker()["trail"]["cells"] == [8 * y + x for x, y in route.cells]
        names = {}
        exec(player.copied("Copy as Python"), names)
        assert names["route"] == route
        player.press("Download as text")
        player.hears("A text file cannot hold this map's portals or thin walls or moves")
        link = player.copied("Share link")
        player.reload()
        for each in (player, visit(link)):
            same(each.download(), grid)
    player.expects_failed_requests()


@pytest.mark.parametrize("count", [16, 32])
def test_long_steps(player, visit, count):
    player.open("S....\n.....\n.....")
    player.choose("Moves", str(count))
    player.click(4, 2)
    player.hears("Reached (4, 2) in 2 steps for a cost of 4.47.")
    other = visit(player.copied("Share link"))
    expect(other.page.get_by_role("combobox", name="Moves")).to_have_value(str(count))
    assert other.download().moves == wg.Moves(count)


def test_a_map_keeps_its_own_moves_through_the_picker_and_undo(player):
    knight = KINDS["knight"][0]
    player.open(wg.Grid.from_text("S..\n...", moves=knight))
    player.choose("Moves", "8")
    player.choose("Moves", "own")
    player.press("Build", "Cave")
    player.hears("Generated")
    player.press("Undo")
    assert player.download().moves == knight


def test_moves_that_do_not_fit_are_refused(player):
    player.open(wg.Grid.from_costs([[1, 1]], placement=DEGREES))
    player.choose("Moves", "hex-odd-r")
    player.hears("rectangles on the ground")
    expect(player.page.get_by_role("combobox", name="Moves")).to_have_value("4")
    assert player.download().placement == DEGREES
    player.expects_failed_requests()


@pytest.mark.parametrize("part", ["moves=3", "moves={}&links=0*9*1", 'moves={"kind":"x"}'])
def test_a_link_that_the_engine_refuses_is_damaged(visit, address, part):
    player = visit(f"{address}#v=2&w=2&h=1&algorithm=auto&map=1*2&{part}")
    player.hears("This link is damaged")
    assert player.download().width == 10
    player.expects_failed_requests()


def test_a_size_that_does_not_fit_on_the_globe_is_refused(player):
    player.open(wg.Grid.from_costs([[1, 1]], placement=DEGREES))
    player.press("Build")
    player.fill(Height=200)
    player.press("Resize")
    player.hears("The map cannot be 2")
    expect(player.message).not_to_contain_text("Python")
    assert player.download().height == 1
    player.expects_failed_requests()
