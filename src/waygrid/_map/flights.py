"""Works out the look-up tables of a flyer, which _core/map/flying.pxd reads."""

from functools import cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from .plain_tables import DIRECTIONS

Step = tuple[int, int, int]

_CUBE: list[Step] = [(x, y, z) for z, y, x in product((-1, 0, 1), repeat=3)]  # in reading order
# The straight steps come first, so that 6 and 18 moves are the beginning of 26.
STEPS = tuple(sorted((step for step in _CUBE if any(step)), key=np.count_nonzero))
_PLACES = (*DIRECTIONS, (0, 0))  # of a layer's bits
_SURELY_SHORTER = 1 - 1e-7  # than any rounding in a route's cost could hide


@cache
def allowed_steps(count: int, corners: str) -> NDArray[np.uint32]:
    """Return the set of the steps that a layer allows: `[order, dz + 1, the layer's bits]`."""
    orders = list(permutations(range(3)))
    groups = [[order] for order in orders] if corners == "one" else [orders]
    layers, allowed = np.arange(512), np.zeros((len(groups), 3, 512), np.uint32)
    for (i, group), (bit, step) in product(enumerate(groups), enumerate(STEPS[:count])):
        needed = {step} if corners == "always" else _passed(step, group)
        for dz in (-1, 0, 1):
            bits = sum(1 << _PLACES.index((x, y)) for x, y, z in needed if z == dz)
            allowed[i, dz + 1, layers & bits == bits] |= 1 << bit
    return allowed


def _passed(step: Step, orders: list[tuple[int, ...]]) -> set[Step]:
    """The voxels that a step enters if it goes along one axis at a time, in any of these orders."""
    x, y, z = step
    done = (order[:count] for order in orders for count in (1, 2, 3))
    return {(x * (0 in axes), y * (1 in axes), z * (2 in axes)) for axes in done} - {(0, 0, 0)}


def successors(lengths: NDArray[np.float64]) -> list[int]:
    """Return the set of the steps that are worth taking after each step into a voxel, if all 27
    round it are open and cost the same. The headings are in reading order, with (0, 0, 0) a start.

    A second step is pruned if one or two other steps among those voxels are shorter than the two,
    or if the same two can change places so that the last comes earlier in `STEPS`. No cheapest
    route is lost: of the cheapest ways into a voxel, take one whose last step comes earliest. By
    induction the search finds the voxel before it at its true cost, and however it got there, to
    prune that step would take a way that is cheaper, or that ends with an earlier step.
    """
    steps = np.array(STEPS[: len(lengths)])
    moves, costs = np.vstack([steps, (0, 0, 0)]), np.append(lengths, 0)
    ends = (moves[:, None] + moves[None] + 2) @ (1, 5, 25)  # a number for each sum of two
    totals = costs[:, None] + costs[None]
    sets = dict.fromkeys(_CUBE, (1 << len(steps)) - 1)
    for first, step in enumerate(STEPS[: len(steps)]):
        is_near = np.abs(moves - step).max(axis=1) <= 1  # so the way keeps to the 27 voxels
        shortest = np.full(125, np.inf)
        np.minimum.at(shortest, ends[is_near], totals[is_near])
        is_pruned = shortest[ends[first, :-1]] < totals[first, :-1] * _SURELY_SHORTER
        is_pruned |= is_near[:-1] & (np.arange(len(steps)) > first)
        sets[step] = sum(1 << bit for bit in np.flatnonzero(~is_pruned).tolist())
    return list(sets.values())
