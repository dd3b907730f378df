"""`.waygrid` files, which `Grid.save` writes."""

from pathlib import Path

from .. import archive
from ..grid import Grid
from ..moves import Moves


def read(path: Path, moves: Moves | None, max_side: int) -> Grid:
    state = archive.read(path, max_side)
    return Grid._from_state(state | {"moves": moves or state["moves"]})
