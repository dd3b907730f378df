import os

import numpy as np
import rasterio
from playwright.sync_api import expect

import waygrid as wg

TILED = """<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8"
  width="3" height="2" tilewidth="14" tileheight="16">
<tileset firstgid="1" source="../art/tiles.tsx"/>
<layer name="ground" width="3" height="2"><data encoding="csv">1,2,1,1,1,1</data></layer>
</map>"""
TILES = """<tileset name="tiles" tilewidth="14" tileheight="16" tilecount="2" columns="2">
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>"""


def test_a_map_opens_with_its_companions(player):
    player.upload("level.tmx", TILED)
    expect(player.page.locator("#open-problem")).to_contain_text("'tiles.tsx', which is missing")
    player.upload_files({"tiles.tsx": TILES, "tiles.png": b"art", "level.tmx": TILED})
    player.hears("Opened level.tmx.")
    grid = player.download()
    assert (grid.moves.layout, grid.costs[0, 1], bool(grid.placement)) == (
        "odd-r",
        float("inf"),
        True,
    )


def test_the_page_asks_for_what_a_file_does_not_say(phone):
    phone.upload("a.csv", "0,1,0\n0,0,0")
    expect(phone.page.locator("#open-problem")).to_contain_text("Walls")
    expect(phone.page.get_by_role("region", name="Options")).to_be_in_viewport()
    phone.finds_no_barriers()
    phone.page.get_by_label("header").fill("x")
    phone.press("Open")
    expect(phone.page.locator("#open-problem")).to_have_text(
        "“Header” must be a whole number, not 'x'"
    )
    phone.page.get_by_label("header").fill("")
    phone.page.get_by_label("walls").fill("1")
    phone.keys("Enter")
    phone.hears("Opened a.csv.")
    assert str(phone.download()).replace("S", ".") == ".#.\n..."
    phone.press("Options…")
    phone.page.get_by_label("costs").fill("0=5")
    phone.press("Open")
    phone.hears("Opened a.csv.")
    assert str(phone.download()) == "~#~\n~~~"


def test_the_page_asks_which_file_is_the_map(player):
    player.upload_files({"a.txt": "S.", "b.txt": "S.#"})
    expect(player.page.locator("#open-problem")).to_contain_text(
        "2 of these files could be the map"
    )
    player.choose("The map is", "b.txt")
    player.hears("Opened b.txt.")
    assert str(player.download()) == "S.#"


def test_a_geotiff_opens_with_its_place_in_the_world(player, tmp_path):
    path, cells = tmp_path / "a.tif", np.array([[[2, 4, -1], [6, 8, 3]]], np.float32)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -10, 5_000_000)}
    with rasterio.open(path, "w", "GTiff", 3, 2, 1, dtype="float32", nodata=-1, **place) as raster:
        raster.write(cells)
    player.upload("a.tif", path.read_bytes())
    player.hears("Opened a.tif.")
    expect(player.page.get_by_text("steps are measured on the ground")).to_be_visible()
    player.hover(2, 1)
    player.hears("Route to (2, 1): 1 step, cost 165.")  # 30 m, at the mean of 8 and 3
    player.reload()
    expected, grid = wg.load(path), player.download()
    assert np.array_equal(grid.costs, expected.costs)
    assert (grid.moves, grid.placement) == (expected.moves, expected.placement)


def test_a_raster_shows_its_relief_at_any_scale(player):
    player.upload("a.csv", "200,300,450")
    player.hears("Opened a.csv.")
    script = "import('./art.js').then(({shadeOf}) => [200, 300, 450].map((c) => shadeOf(c)))"
    low, middle, high = player.page.evaluate(script)
    assert low < middle < high


def test_a_missing_companion_can_be_added(player):
    player.upload("level.tmx", TILED)
    expect(player.page.locator("#open-problem")).to_contain_text("which is missing")
    player.upload_files({"tiles.tsx": TILES}, "Add files…")
    player.hears("Opened level.tmx.")


def test_a_file_that_has_changed_on_disk_is_picked_again(player, tmp_path):
    path, problem = tmp_path / "a.csv", player.page.locator("#open-problem")
    path.write_text("0,1,0\n0,0")
    os.utime(path, (0, 1e9))
    player.pick_files(path)
    expect(problem).to_contain_text("ragged")
    expect(problem).not_to_contain_text("`")
    path.write_text("0,1,0\n0,0,0")
    player.page.get_by_label("Walls").fill("1")
    player.press("Open")
    expect(problem).to_contain_text("a.csv has changed since it was picked.")
    player.pick_files(path, "Add files…")
    player.hears("Opened a.csv.")
    assert player.download()[1, 0] == wg.WALL


def test_a_failed_file_s_panel_goes_with_the_next_map(player):
    player.upload("a.csv", "0,1,0\n0,0,0")
    expect(player.page.locator("#options")).to_be_visible()
    player.press("No route exists")
    for part in ("#options", "#reopen"):
        expect(player.page.locator(part)).to_be_hidden()
    expect(player.message).to_be_empty()
