"""Works out the look-up tables of a flyer, which _core/map/flying.pxd reads."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from .plain_tables import DIRECTIONS

Step = tuple[int, int, int]

_CUBE: list[Step] = [(x, y, z) for z, y, x in product((-1, 0, 1), repeat=3)]  # in reading order
# The straight steps come first, so that 6 and 18 moves are the beginning of 26.
STEPS = tuple(sorted((step for step in _CUBE if any(step)), key=np.count_nonzero))
_PLACES = (*DIRECTIONS, (0, 0))  # of a layer's bits
_ORDERS = tuple(permutations(range(3)))  # of the axes
_SURELY_SHORTER = 1 - 1e-7  # than any rounding in a route's cost could hide


@cache
def allowed_steps(count: int, corners: str) -> NDArray[np.uint32]:
    """Return the set of the steps that a layer allows: `[order, dz + 1, the layer's bits]`."""
    groups = [(order,) for order in _ORDERS] if corners == "one" else [_ORDERS]
    steps = STEPS[:count]
    return np.stack([_by_layer([_needs(step, corners, it) for step in steps]) for it in groups])


@lru_cache(16)
def needless_steps(lengths: tuple[float, ...], corners: str) -> NDArray[np.uint32]:
    """Return the set of the steps that a layer lets a search prune, where all costs are the same:
    `[heading, dz + 1, the layer's bits]`. Headings are in reading order, and (0, 0, 0) is a start.

    A second step is pruned if there is another legal way among the 27 voxels round its start, which
    is shorter than the two, or is the same two in an order that ends earlier in `STEPS`. No
    cheapest route is lost: of the cheapest ways into a voxel, take one whose last step comes
    earliest. By induction the search finds the voxel before it at its true cost, and however it got
    there, to prune that step would take a way that is cheaper, or that ends with an earlier step.
    """
    length = dict(zip(STEPS, lengths, strict=False))
    ways = defaultdict(list)  # of one step or two, by where they lead
    for first, last in product([*length, (0, 0, 0)], [*length, (0, 0, 0)]):
        ways[_sum(first, last)].append((first, last, length.get(first, 0) + length.get(last, 0)))

    def needs_of_other_way(heading: Step, step: Step) -> frozenset[Step] | None:
        """The fewest more voxels that have to be open, of all such ways."""
        parent = (-heading[0], -heading[1], -heading[2])
        known = {parent, (0, 0, 0), step}
        if corners == "never":
            known |= _needs_from(parent, heading, corners) | _needs(step, corners)
        limit = (length[heading] + length[step]) * _SURELY_SHORTER
        swapped = (step, heading) if STEPS.index(heading) < STEPS.index(step) else None
        others = (
            (_needs_from(parent, first, corners) | _needs_from(middle, last, corners)) - known
            for first, last, total in ways[_sum(heading, step)]
            if total < limit or (first, last) == swapped
            if (middle := _sum(parent, first)) in _CUBE
        )
        return min(others, key=len, default=None)

    table = np.zeros((len(_CUBE), 3, 512), np.uint32)
    for heading in length:
        table[_CUBE.index(heading)] = _by_layer([needs_of_other_way(heading, it) for it in length])
    return table


def _by_layer(needs: Sequence[frozenset[Step] | None]) -> NDArray[np.uint32]:
    """Return `[dz + 1, a layer's bits]`: a bit for each set whose voxels in that layer are open."""
    layers, table = np.arange(512), np.zeros((3, 512), np.uint32)
    for (bit, needed), dz in product(enumerate(needs), (-1, 0, 1)):
        if needed is not None:
            bits = sum(1 << _PLACES.index((x, y)) for x, y, z in needed if z == dz)
            table[dz + 1, layers & bits == bits] |= 1 << bit
    return table


@cache
def _needs(
    step: Step, corners: str, orders: tuple[tuple[int, ...], ...] = _ORDERS
) -> frozenset[Step]:
    """The voxels that a step enters if it goes along one axis at a time, in any of these orders."""
    x, y, z = step
    done = (order[:count] for order in orders for count in (1, 2, 3))
    passed = {(x * (0 in axes), y * (1 in axes), z * (2 in axes)) for axes in done}
    return frozenset({step} if corners == "always" else passed) - {(0, 0, 0)}


@cache
def _needs_from(start: Step, step: Step, corners: str) -> frozenset[Step]:
    return frozenset(_sum(start, voxel) for voxel in _needs(step, corners))


def _sum(a: Step, b: Step) -> Step:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
