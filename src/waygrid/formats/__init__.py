"""Opens map files: one module a format, and one table from suffix to reader."""

import os
from collections.abc import Callable
from pathlib import Path

from .._core.terrain import MAX_CELLS
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves, as_moves
from ..scalars import count
from . import movingai, native, text_map
from .files import naming

_BUILT_IN = Path(__file__).parent.parent / "maps"

# A reader takes the moves that the caller asked for (None for its format's own), and max_side.
READERS: dict[str, Callable[[Path, Moves | None, int], Grid]] = {
    "": text_map.read,
    ".txt": text_map.read,
    ".map": movingai.read,
    ".waygrid": native.read,
}


def built_in_maps() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.txt"))


def load(
    path: str | os.PathLike[str], *, moves: int | Moves | None = None, max_side: int = MAX_CELLS
) -> Grid:
    """Open a map file, or a built-in map by name, such as "meadow".

    `moves` defaults to 8 for a Moving AI `.map`, and to 4 otherwise. A map wider or taller
    than `max_side` is refused before it takes memory.
    """
    if not isinstance(path, (str, os.PathLike)):
        raise WaygridError(f"a map is a path or a built-in map's name, not {quote(path)}")
    rule = None if moves is None else as_moves(moves)
    max_side = count(max_side, "max_side", least=1)
    file = Path(path)
    with naming(file):
        if not file.is_file() and str(path).lower() in built_in_maps():
            file = _BUILT_IN / f"{str(path).lower()}.txt"
        if not file.exists():
            raise WaygridError(f"no such file; the built-in maps are {', '.join(built_in_maps())}")
        reader = READERS.get(file.suffix.lower())
        if reader is None:
            known = ", ".join(suffix for suffix in READERS if suffix)
            raise WaygridError(f"cannot read {file.suffix} files, only {known}")
        return reader(file, rule, max_side)
