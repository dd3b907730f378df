"""Draws the pictures of docs/tutorial.md from traces of the compiled searches.

Run it with `make picture`. A test fails if the pictures in docs/ differ from what it draws.
"""

from collections.abc import Iterator
from pathlib import Path

import waygrid as wg
from waygrid._inputs.cells import Cell
from waygrid._inputs.options import Algorithm
from waygrid.render.palette import GOAL, INK, PAPER, PLAN, ROUTE, START

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "docs" / "tutorial"
MAP = ROOT / "examples" / "maps" / "marsh.txt"

CELL = 28  # pixels
GROUND, MUD, WALL, EXPANDED, FRONTIER = "#f3efe4", "#d2a566", "#353b48", "#5b8fd6", "#e86a10"


def pictures() -> dict[str, str]:
    """Return the text of each SVG file, by its name."""
    marsh = wg.Grid.from_text(MAP.read_text())
    drained = wg.Grid.from_text(MAP.read_text(), {"~": 1}, moves=8)
    return {
        "bfs.svg": picture(marsh, "bfs", "Breadth-first search"),
        "dijkstra.svg": picture(marsh, "dijkstra", "Dijkstra's algorithm"),
        "astar.svg": picture(marsh, "astar", "A*"),
        "astar-8.svg": picture(drained, "astar", "A* with 8 moves"),
        "jps.svg": picture(drained, "jps", "Jump point search"),
    }


def picture(grid: wg.Grid, algorithm: Algorithm, title: str) -> str:
    """Draw a search as it stands when it ends."""
    assert grid.start
    assert grid.goal
    search = grid.search(grid.start, grid.goal, algorithm=algorithm)
    steps = list(search)
    route = search.route
    assert route

    shapes = list(terrain(grid))
    shapes += [tint(step.cell) for step in steps]
    shapes += [outline(cell) for cell in steps[-1].frontier]
    if algorithm == "jps":
        shapes += [jump(step.cell, end) for step in steps for end in step.added]
    shapes.append(line(route.waypoints, ROUTE, 'stroke-width="3" opacity=".6"'))
    if grid.moves.count == 4:
        shapes += [text(cell, str(label)) for cell, label in labels(steps, algorithm).items()]
    for cell, colour, letter in (grid.start, START, "S"), (grid.goal, GOAL, "G"):
        x, y = centre(cell)
        shapes.append(f'<circle cx="{x}" cy="{y}" r="11" fill="{colour}"/>')
        shapes.append(text(cell, letter, f'fill="{PAPER}" font-weight="bold"'))

    figures = f"{route.expanded} cells expanded, {route.steps} steps, cost {route.cost:.4g}"
    shapes += footer(grid, f"{title}: {figures}")
    width, height = grid.width * CELL, (grid.height + 2) * CELL
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">\n'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def labels(steps: list[wg.Step], algorithm: Algorithm) -> dict[Cell, int]:
    """Return what the search ordered its frontier by, for each cell that it reached."""
    priorities = {steps[0].cell: 0}
    for step in steps:
        for cell, cost in step.added.items():
            if algorithm == "bfs":
                priorities[cell] = priorities[step.cell] + 1
            else:
                priorities[cell] = round(cost + step.estimates.get(cell, 0))
    return priorities


def terrain(grid: wg.Grid) -> Iterator[str]:
    for y in range(grid.height):
        for x in range(grid.width):
            yield square((x, y), {1: GROUND, wg.WALL: WALL}.get(grid[x, y], MUD))


def footer(grid: wg.Grid, caption: str) -> Iterator[str]:
    """Draw a key to the colours, and the caption under it."""
    row = grid.height
    yield f'<g transform="translate(0 4)">{square((0, row), GROUND)}'
    yield tint((0, row))
    yield square((4, row), GROUND) + outline((4, row))
    yield line([(8, row), (9, row)], ROUTE, 'stroke-width="3" opacity=".6"')
    names = {1: "expanded", 5: "frontier", 9.7: "route", 13: "wall"}
    yield square((12, row), WALL)
    if (grid.costs == 5).any():
        names |= {16: "mud, which costs 5", 22: "expanded mud"}
        yield square((15, row), MUD) + square((21, row), MUD) + tint((21, row))
    for column, name in names.items():
        yield f'<text x="{column * CELL + 4:g}" y="{row * CELL + 18}">{name}</text>'
    yield f'</g><text x="2" y="{(row + 2) * CELL - 6}" font-size="14">{caption}</text>'


def jump(start: Cell, end: Cell) -> str:
    """Draw a jump, which goes diagonally and then straight."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    run = min(abs(dx), abs(dy))
    bend = start[0] + (run if dx > 0 else -run), start[1] + (run if dy > 0 else -run)
    return line([start, bend, end], PLAN, 'stroke-width="1.5" stroke-dasharray="4 3"')


def centre(cell: Cell) -> tuple[int, int]:
    return cell[0] * CELL + CELL // 2, cell[1] * CELL + CELL // 2


def square(cell: Cell, fill: str, style: str = "", inset: float = 0.5) -> str:
    x, y, side = cell[0] * CELL + inset, cell[1] * CELL + inset, CELL - 2 * inset
    return f'<rect x="{x:g}" y="{y:g}" width="{side:g}" height="{side:g}" fill="{fill}" {style}/>'


def tint(cell: Cell) -> str:
    return square(cell, EXPANDED, 'opacity=".4"')


def outline(cell: Cell) -> str:
    return square(cell, "none", f'stroke="{FRONTIER}" stroke-width="2"', inset=2)


def line(cells: list[Cell], colour: str, style: str) -> str:
    points = " ".join(f"{x},{y}" for x, y in map(centre, cells))
    return f'<polyline points="{points}" fill="none" stroke="{colour}" {style}/>'


def text(cell: Cell, content: str, style: str = "") -> str:
    x, y = centre(cell)
    return f'<text x="{x}" y="{y + 4}" text-anchor="middle" {style}>{content}</text>'


if __name__ == "__main__":
    for name, drawing in pictures().items():
        (FOLDER / name).write_text(drawing)
