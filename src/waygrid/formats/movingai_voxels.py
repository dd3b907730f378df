"""Reads Moving AI `.3dmap` files (Brewer and Sturtevant, "Benchmarks for Pathfinding in 3D Voxel
Space", 2018). The line `voxel X Y Z` gives the size, and each later line a solid voxel."""

import re
from itertools import islice

import numpy as np

from ..errors import WaygridError, quote
from ..grid3d import Grid3D
from ..moves import Moves
from .files import read_text
from .request import Request

_GAP = r"[ \t,;]"
_THREE = f"{_GAP}++".join(["([0-9]{1,18}+)"] * 3)
_HEADER = re.compile(rf"^{_GAP}*+voxel{_GAP}++{_THREE}{_GAP}*+$", re.IGNORECASE | re.MULTILINE)
_VOXEL = re.compile(rf"^{_GAP}*+{_THREE}{_GAP}*+$", re.MULTILINE)
_OTHER_LINE = re.compile(rf"^(?!{_GAP}*+(?:{_THREE}{_GAP}*+)?$).+", re.MULTILINE)


def read(request: Request) -> Grid3D:
    text = read_text(request.file).replace("\r\n", "\n").replace("\r", "\n")

    def fault(found: re.Match[str], problem: str) -> WaygridError:
        line = text.count("\n", 0, found.start()) + 1
        return WaygridError(f"line {line} is {quote(found[0])}, {problem}")

    header = _HEADER.search(text)
    if header is None or _VOXEL.search(text, 0, header.start()):
        raise WaygridError("no Moving AI header: the first line should be 'voxel X Y Z'")
    width, height, depth = size = request.volume_size(*map(int, header.groups()))
    if other := _OTHER_LINE.search(text, header.end()):
        raise fault(other, "and a voxel is three whole numbers from 0 up: x, y and z")
    numbers = text[header.end() :].replace(",", " ").replace(";", " ").strip()
    voxels = np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 3)
    if len(off := np.flatnonzero((voxels >= size).any(axis=1))):
        first = next(islice(_VOXEL.finditer(text, header.end()), off[0], None))
        raise fault(first, f"which is off the {width} x {height} x {depth} map")
    walls = np.zeros((depth, height, width), np.bool_)
    walls[tuple(voxels.T[::-1])] = True
    return Grid3D.from_walls(walls, moves=request.rule(Moves(26)), spacing=request.voxel_size)
