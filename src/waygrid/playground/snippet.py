"""Writes a Python program that builds the page's map and finds its route: "Copy as Python"."""

import base64
import textwrap
import zlib
from contextlib import suppress

from .. import Grid, Moves, WaygridError
from .._inputs import text
from .metadata import slopes_of
from .wire import Cell

Pair = tuple[Cell, Cell]

_MAX_DRAWN_CELLS = 128 * 128


def snippet(grid: Grid, start: Cell, goal: Cell, algorithm: str) -> str:
    """The program. A small map is drawn in it, and a large one is packed."""
    moves = _moves(grid.moves)
    if grid.width * grid.height <= _MAX_DRAWN_CELLS:
        drawing, legend = text.draw_exactly(grid.costs, start, goal)
        priced = f"legend={legend!a}, " if legend else ""
        rows = textwrap.indent(drawing, "    ")
        making = f'import waygrid as wg\n\ngrid = wg.Grid.from_text("""\n{rows}\n""", {priced}'
    else:
        making = (
            "import base64\nimport zlib\n\nimport waygrid as wg\n\n"
            f"costs = {_packed(grid.costs.tobytes())}\n"
            f'grid = wg.Grid.from_buffer(costs, {grid.width}, {grid.height}, dtype="<f8", '
        )
    lines = [f"{making}moves={moves})"]
    if (slopes := slopes_of(grid)) is not None:
        heights, shape = slopes.pop("heights"), (grid.height, grid.width)
        rule = ", ".join(f"{name}={value!r}" for name, value in slopes.items())
        lines = [
            "import base64\nimport zlib\n\nimport numpy as np",
            lines[0].removeprefix("import base64\nimport zlib\n\n"),
            f'heights = np.frombuffer({_packed(heights.tobytes())}, "<f8").reshape{shape}',
            f"placement = {f'wg.{grid.placement!a}' if grid.placement else None}",
            "grid = wg.Grid.from_elevation(",
            f"    heights, {rule}, friction=grid.costs, moves=grid.moves, placement=placement",
            ")",
        ]
    elif grid.placement is not None:
        lines += [
            f"placement = wg.{grid.placement!a}",
            "grid = wg.Grid.from_costs(grid.costs, moves=grid.moves, placement=placement)",
        ]
    lines += [
        *_passages("link", {pair: f", {cost!r}" for pair, cost in grid.links.items()}),
        *_passages("block", dict.fromkeys(_blocks_in_force(grid), "")),
        f"route = grid.route({start}, {goal}, algorithm={algorithm!r})",
        "print(route.status.name, route.steps, route.cost, route.cells)\n",
    ]
    return "\n".join(lines)


def _packed(data: bytes) -> str:
    """An expression that gives these bytes."""
    lines = base64.encodebytes(zlib.compress(data, 3)).decode()
    return f'zlib.decompress(base64.b64decode("""\n{lines}"""))'


def _blocks_in_force(grid: Grid) -> list[Pair]:
    """`Grid.block` would refuse the others, whose steps went with a change of moves or portals."""
    trial, in_force = grid.copy(), []
    for pair in sorted(grid.blocks):
        with suppress(WaygridError):
            trial.block(*pair, both_ways=False)
            in_force.append(pair)
    return in_force


def _moves(moves: Moves) -> str:
    if moves == Moves():
        return "4"
    if moves.layout and moves == Moves.hex(moves.layout):
        return f"wg.Moves.hex({moves.layout!r})"
    return f"wg.{moves!r}"


def _passages(method: str, prices: dict[Pair, str]) -> list[str]:
    lines = []
    for (a, b), price in prices.items():
        if prices.get((b, a)) != price:
            lines.append(f"grid.{method}({a}, {b}{price}, both_ways=False)")
        elif a < b:
            lines.append(f"grid.{method}({a}, {b}{price})")
    return lines
