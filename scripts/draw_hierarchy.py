"""Draws docs/hierarchy.svg: a small map's subgoal graph, its hierarchy, and a query in that.

Run it with `make picture`. The graph, the hierarchy and the route are the compiled code's own.
"""

from collections.abc import Iterator
from pathlib import Path

import waygrid as wg
from waygrid._core.hierarchy.contraction import Contraction
from waygrid._core.hierarchy.hierarchy import Hierarchy
from waygrid._inputs.cells import Cell
from waygrid.render.palette import GOAL, INK, PAPER, ROUTE, START

from .draw_tutorial import CELL, EXPANDED, FRONTIER, centre, line, terrain, text

FILE = Path(__file__).parent.parent / "docs" / "hierarchy.svg"
GAP = 14  # pixels between panels
CORE_SIZE = 4  # `prepare` would put every subgoal of so small a map in the core
MAP = """
    .....#.........
    .S...#.........
    .....#...###...
    .........###...
    .....#.........
    ##.###.....####
    .....#.........
    .....#..####...
    ...........#.G.
    .....#.....#...
    """
EDGE = "#8a8f99"


def picture() -> str:
    grid = wg.Grid.from_text(MAP, moves=8)
    assert grid.start
    assert grid.goal
    hierarchy = built(grid, CORE_SIZE)
    subgoals = hierarchy.subgoals
    upward, core = hierarchy.upward_edges()
    joined, _ = built(grid, subgoals.count).upward_edges()  # with no node contracted
    edges = {frozenset((a, b)) for a in joined for b in joined[a]}
    shortcuts = {frozenset((a, b)) for a in upward for b in upward[a]} - edges

    graph = [line(edge, EDGE, 'stroke-width="1.5"') for edge in sorted(map(sorted, edges))]
    dashed = 'stroke-width="2" stroke-dasharray="5 3"'
    added = [line(edge, FRONTIER, dashed) for edge in sorted(map(sorted, shortcuts))]
    plain_dots = [dot(cell, EXPANDED, 5) for cell in upward]
    dots = plain_dots + [dot(cell, FRONTIER, 8) for cell in sorted(core)]
    climbs = [
        line([a, b], colour, 'stroke-width="2" opacity=".7"')
        for end, colour in ((grid.start, START), (grid.goal, GOAL))
        for a, b in climb(end, subgoals.joined_to(*end), upward, core)
    ]
    ends = [
        dot(cell, colour, 11) + text(cell, letter, f'fill="{PAPER}" font-weight="bold"')
        for cell, colour, letter in ((grid.start, START, "S"), (grid.goal, GOAL, "G"))
    ]
    grid.prepare()
    route = line(grid.route(grid.start, grid.goal).waypoints, ROUTE, 'stroke-width="3"')
    panels = {
        "1. The subgoal graph": graph + plain_dots,
        "2. Shortcuts (dashed) and the core (large dots)": graph + added + dots,
        "3. Each end climbs to the core": climbs + dots + ends,
        "4. The table joins the two sides": [route, *dots, *ends],
    }

    across, down = grid.width * CELL + GAP, grid.height * CELL + 2 * GAP
    width, height = 2 * across - GAP, 2 * down
    drawn = [
        f'<g transform="translate({i % 2 * across} {i // 2 * down + 2 * GAP})">'
        f'{"".join([*terrain(grid), *shapes])}<text y="-8" font-size="14">{title}</text></g>'
        for i, (title, shapes) in enumerate(panels.items())
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}">\n'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n'
        + "\n".join(drawn)
        + "\n</svg>\n"
    )


def built(grid: wg.Grid, core_size: int) -> Hierarchy:
    build = Contraction(grid._editor.terrain, core_size)
    build.advance(10**9)
    return build.hierarchy


def climb(
    end: Cell, joined: list[Cell], upward: dict[Cell, list[Cell]], core: set[Cell]
) -> Iterator[tuple[Cell, Cell]]:
    """Yield each edge that a search from one end may follow."""
    reached = [end]
    for cell in reached:
        for above in joined if cell == end else [] if cell in core else upward[cell]:
            yield cell, above
            if above not in reached:
                reached.append(above)


def dot(cell: Cell, colour: str, radius: int) -> str:
    x, y = centre(cell)
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


if __name__ == "__main__":
    FILE.write_text(picture())
