"""A Python program that finds the route on the page."""

import base64
import textwrap
import zlib

from .. import text
from ..cells import Cell
from ..grid import Grid

_MAX_DRAWN_CELLS = 128 * 128


def snippet(grid: Grid, start: Cell, goal: Cell, algorithm: str) -> str:
    moves = "4" if grid.moves.count == 4 else f"wg.Moves(8, corners={grid.moves.corners!r})"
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
    return (
        f"{making}moves={moves})\n"
        f"route = grid.route({start}, {goal}, algorithm={algorithm!r})\n"
        "print(route.status.name, route.steps, route.cost, route.cells)\n"
    )
