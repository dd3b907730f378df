"""A Python program that finds the route on the page."""

import base64
import textwrap
import zlib

from .. import text
from ..cells import Cell
from ..grid import Grid
from ..moves import Moves

_MAX_DRAWN_CELLS = 128 * 128


def snippet(grid: Grid, start: Cell, goal: Cell, algorithm: str) -> str:
    moves = _moves(grid.moves)
    if grid.width * grid.height <= _MAX_DRAWN_CELLS:
        drawing, legend = text.draw_exactly(grid.costs, start, goal)
        priced = f"legend={legend!a}, " if legend else ""
        rows = textwrap.indent(drawing, "    ")
        making = f'import waygrid as wg\n\ngrid = wg.Grid.from_text("""\n{rows}\n""", {priced}'
    else:
        packed = base64.encodebytes(zlib.compress(grid.costs.tobytes(), 3)).decode()
        making = (
            "import base64\nimport zlib\n\nimport waygrid as wg\n\n"
            f'costs = zlib.decompress(base64.b64decode("""\n{packed}"""))\n'
            f'grid = wg.Grid.from_buffer(costs, {grid.width}, {grid.height}, dtype="<f8", '
        )
    lines = [f"{making}moves={moves})"]
    if grid.placement is not None:
        lines += [
            f"placement = wg.{grid.placement!a}",
            "grid = wg.Grid.from_costs(grid.costs, moves=grid.moves, placement=placement)",
        ]
    lines += [
        *_passages("link", {pair: f", {cost!r}" for pair, cost in grid.links.items()}),
        *_passages("block", dict.fromkeys(sorted(grid.blocks), "")),
        f"route = grid.route({start}, {goal}, algorithm={algorithm!r})",
        "print(route.status.name, route.steps, route.cost, route.cells)\n",
    ]
    return "\n".join(lines)


def _moves(moves: Moves) -> str:
    if moves == Moves():
        return "4"
    if moves.layout and moves == Moves.hex(moves.layout):
        return f"wg.Moves.hex({moves.layout!r})"
    return f"wg.{moves!r}"


def _passages(method: str, prices: dict[tuple[Cell, Cell], str]) -> list[str]:
    lines = []
    for (a, b), price in prices.items():
        if prices.get((b, a)) != price:
            lines.append(f"grid.{method}({a}, {b}{price}, both_ways=False)")
        elif a < b:
            lines.append(f"grid.{method}({a}, {b}{price})")
    return lines
