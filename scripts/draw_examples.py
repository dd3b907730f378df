"""Draws the pictures of the cookbook, and those that other pages export.

It runs each page's own examples and draws their results, so a picture shows what its text does.
"""

import doctest
import re
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from shutil import copy, copytree
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
from PIL import Image

import waygrid as wg
from waygrid.render import palette
from waygrid.render.footer import with_footer
from waygrid.render.paths import numbers_on
from waygrid.render.scene import Scene

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
EXPORTED = {  # by the page's own examples
    "first-map.md": ["marsh.png"],
    "robots.md": ["office.png", "pillar.png"],
    "three-dimensions.md": ["colony.png", "block-world.png", "platformer.png", "drone.png"],
    "vehicles.md": ["drive.png"],
    "walkers.md": ["walkers.png"],
}

ENEMY, MARKED = palette.ROUTE, "#e67e00"


def run_page(name: str) -> SimpleNamespace:
    """Run a page's Python examples, and return the names that they define."""
    blocks = re.findall(r"^```pycon\n(.*?)^```", (DOCS / name).read_text("utf-8"), re.S | re.M)
    names: dict[str, Any] = {}
    for example in doctest.DocTestParser().get_examples("\n".join(blocks)):
        exec(example.source, names)
    return SimpleNamespace(**names)


def annotated(
    grid: wg.Grid,
    caption: str,
    ground: wg.Field | np.ndarray[Any, Any],
    routes: dict[str, tuple[str, wg.Route]],
    dots: dict[str, tuple[str, Any]],
) -> Image.Image:
    """Draw a field or a mask on a map, with routes and cells that each have a name and a colour."""
    scene = Scene(grid)
    if isinstance(ground, wg.Field):
        costs = ground.costs - ground.costs.min()
        shades = palette.heat(costs, costs[ground.mask].max(), scene.shades)
    else:
        shades = np.where(ground, palette.expanded(scene.shades), scene.shades)
    image = scene.canvas.paint(shades)
    for colour, route in routes.values():
        scene.walk(image, route.array, colour)
        for number in numbers_on(route):
            scene.canvas.number(image, number)
    for colour, cells in dots.values():
        for cell in cells:
            scene.canvas.dot(image, cell, colour)
    key = [(colour, name) for name, (colour, _) in (dots | routes).items()]
    return with_footer(image, caption, None, key)


def cookbook(page: SimpleNamespace) -> Iterator[tuple[str, Image.Image]]:
    level, start = page.level, palette.START
    units = {"knight": (start, [page.knight]), "enemy": (ENEMY, page.enemies)}
    units["zone of control"] = MARKED, page.zones
    yield "range", annotated(level, "The knight's range is blue", page.reach.mask, {}, units)

    zones = level.field_from(page.zones, max_cost=0).mask
    units = {"knight": units["knight"], "enemy": units["enemy"]}
    units["goal"] = palette.GOAL, page.march.cells[-1:]
    way = {"its march": (palette.INK, page.march)}
    yield "march", annotated(level, "Zones of control are blue", zones, way, units)

    ways = {"direct": (palette.INK, page.direct), "with the penalty": (start, page.sneaking)}
    guard = {"guard": (ENEMY, [page.guard])}
    yield "sight", annotated(level, "The guard's view is blue", page.watched, ways, guard)

    ends = {"gate": (start, [page.gate]), "base": (palette.GOAL, [page.base])}
    ends["chokepoint"] = MARKED, np.argwhere(page.forbidden.T).tolist()
    way = {"a creep's route": (ENEMY, page.flow.route(page.gate))}
    yield "towers", annotated(page.board, "Paler is nearer to the base", page.flow, way, ends)

    both = {"player": (start, [page.player]), "monster": (ENEMY, page.escape.cells[:1])}
    way = {"its escape": (ENEMY, page.escape)}
    yield "flee", annotated(level, "Paler is safer", page.flee, way, both)

    yield "looks", wg.draw({"line": page.line, "few_turns": page.road, "sprite": page.sprite})
    yield "coins", wg.draw(page.tour)
    yield "forklift", wg.draw(page.parking)


def main() -> None:
    (DOCS / "cookbook").mkdir(exist_ok=True)
    for name, image in cookbook(run_page("cookbook.md")):
        image.save(DOCS / "cookbook" / f"{name}.png", optimize=True)
    with TemporaryDirectory() as folder, chdir(folder):  # the examples write files of their own
        copytree(ROOT / "examples" / "maps", "examples/maps")
        for page, pictures in EXPORTED.items():
            run_page(page)
            for picture in pictures:
                copy(picture, DOCS)


if __name__ == "__main__":
    main()
