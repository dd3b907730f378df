"""A map as a file for the page to save."""

import tempfile
from pathlib import Path

from ..errors import WaygridError
from ..formats import text_map
from ..grid import Grid
from ..moves import Moves


def lossless(grid: Grid) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.waygrid")
        grid.save(path)
        return path.read_bytes()


def as_text(grid: Grid) -> bytes:
    """It may leave out the choice of 4 or 8 moves and the corner rule, and nothing else."""
    moves = grid.moves
    extras = {
        "portals": grid.links,
        "thin walls": grid.blocks,
        "moves": moves.kind != "square" or moves != Moves(moves.count, moves.corners),
        "place in the world": grid.placement,
    }
    if lost := [name for name, present in extras.items() if present]:
        raise WaygridError(
            f"A text file cannot hold this map's {' or '.join(lost)}. Download the .waygrid file."
        )
    return text_map.dumps(grid).encode()
