"""Chooses the order of a tour's stops from the costs between them. It knows nothing of maps.

Row 0 of the matrix has the costs from the start, and column 0 those to the goal. Each other node
is a stop. A cost is infinite where there is no route.
"""

import numpy as np
from numpy.typing import NDArray

from .._core.tour.local_search import improve
from .._inputs.costs import WALL, Costs

MOST_EXACT = 15  # stops
_NEIGHBORS = 8
_KICKS_PER_STOP = 15  # the work is counted and never timed, so a question always gets one answer
_SCALE = 2.0**40  # of a tour's cost, as a whole number. The sums of a thousand such are exact


def cheapest_order(costs: Costs, stops: NDArray[np.intp]) -> list[int] | None:
    """Return the nodes of the cheapest tour, or None if there is none (Held and Karp, 1962).

    `stops` numbers the stop of each node from 1 on, as a stop may have several to choose from.
    """
    bits, count = 1 << stops, int(stops.max()) + 1
    between, sets = costs[1:, 1:], np.arange(1 << count)
    sizes = sum(sets >> stop & 1 for stop in range(count))
    # The least cost of making a set of stops, and ending at a node.
    least = np.full((len(stops), len(sets)), WALL)
    least[np.arange(len(stops)), bits] = costs[0, 1:]
    for size in range(1, count):
        made = sets[sizes == size]
        so_far = least[:, made]
        for node, bit in enumerate(bits.tolist()):
            is_new = made & bit == 0
            least[node, made[is_new] | bit] = (so_far + between[:, node, None]).min(axis=0)[is_new]

    order, left = [0], len(sets) - 1
    if (least[:, left] + costs[1:, 0]).min() == WALL:
        return None
    while left:
        order.append(1 + int((least[:, left] + costs[1:, order[-1]]).argmin()))
        left ^= int(bits[order[-1] - 1])
    return order[:0:-1]


def possible_order(costs: Costs) -> list[int]:
    """Return the nodes of a tour, which leaves some out only if no tour has them all.

    Whatever can be reached from a stop can be reached from the one before. So where steps are
    one-way, the stops that lead to the most others come first. Of those, the nearest is next.
    """
    onward = np.isfinite(costs[:, 1:]).sum(axis=1)
    is_left = np.isfinite(costs[:, 0])
    order, is_left[0] = [0], False
    while len(choices := np.flatnonzero(is_left & np.isfinite(costs[order[-1]]))):
        choices = choices[onward[choices] == onward[choices].max()]
        order.append(int(choices[costs[order[-1], choices].argmin()]))
        is_left[order[-1]] = False
    return order[1:]


def improved_order(costs: Costs, order: list[int]) -> list[int]:
    """Return the nodes of a tour that is no dearer than this one, and is close to the cheapest."""
    tour = np.array([0, *order, 0], np.int32)
    if not (total := costs[tour[:-1], tour[1:]].sum()):
        return order
    # A leg that is dearer than the whole tour is as good as impossible.
    whole = np.rint(np.minimum(costs, 2 * total) / total * _SCALE)
    others = whole + np.diag(np.full(len(whole), WALL))
    neighbors = others.argsort(axis=1, kind="stable")[:, :_NEIGHBORS].astype(np.int32, order="C")
    improve(np.ascontiguousarray(whole), neighbors, tour, _KICKS_PER_STOP * len(order))
    improved: list[int] = tour[1:-1].tolist()
    return improved
