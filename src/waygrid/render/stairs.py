"""Finds the ends of the links between floors, which way each leads, and which belong together."""

from collections import defaultdict
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from .._inputs.volume import Voxel
from ..grid3d import Grid3D
from ..moves import is_flat

UP, DOWN = 1, 2  # as bits


class Stair(NamedTuple):
    cell: Voxel
    leads: int  # UP, DOWN, both, or 0 where one can only arrive
    name: str  # shared by all the ends that are joined, as those of a lift are


def stairs_of(grid: Grid3D) -> list[Stair]:
    """The ends of a grid's stairs, which are named from the ground up. Only floors have any."""
    leads: dict[Voxel, int] = defaultdict(int)
    joined: dict[Voxel, list[Voxel]] = defaultdict(list)
    for a, b in grid.links if is_flat(grid.moves) else ():
        if a[2] != b[2]:
            leads[a] |= UP if b[2] > a[2] else DOWN
            joined[a].append(b)
            joined[b].append(a)
    unused = ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))
    names: dict[Voxel, str] = {}
    for first in sorted(joined, key=lambda cell: cell[::-1]):
        name, waiting = names.get(first) or next(unused), [first]
        while waiting:
            if (cell := waiting.pop()) not in names:
                names[cell] = name
                waiting += joined[cell]
    return [Stair(cell, leads[cell], name) for cell, name in names.items()]
