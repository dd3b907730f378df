"""The rules of a map in three dimensions, on top of the plain search of oracle.py.

It shares no code with waygrid. A flat rule is that of oracle.py, on each floor.
"""

import math
from collections import defaultdict
from functools import cache, cached_property
from itertools import accumulate, pairwise, permutations, product

import numpy as np

from oracle import STEPS, Oracle, exact

# The steps to the voxels that share a face; an edge too; and a corner too.
FLIGHTS = {
    count: [step for step in product((-1, 0, 1), repeat=3) if 0 < np.count_nonzero(step) <= axes]
    for count, axes in ((6, 1), (18, 2), (26, 3))
}


def moved(cell, step):
    return cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]


@cache
def ways_through(step):
    """Each way to make a step out of straight ones, as the places that it visits."""
    parts = [tuple(d * (i == axis) for i in range(3)) for axis, d in enumerate(step) if d]
    return [list(accumulate(order, moved, initial=(0, 0, 0))) for order in permutations(parts)]


@cache
def passed_by(step):
    """The box that a step spans, less its two ends."""
    return set(product(*({0, d} for d in step))) - {(0, 0, 0), step}


def oracle_class(moves):
    """Each takes the arguments of `Oracle`, with `[z, y, x]` costs, and a `spacing`."""
    return {"flying": FlyingOracle, "walking": WalkingOracle}.get(moves.kind, FloorsOracle)


class FloorsOracle(Oracle):
    """`costs` has the cells at which a route can be, and `air` all that are not solid."""

    def __init__(self, costs, moves, *passages, spacing=(1, 1, 1), **marks):
        super().__init__(costs, moves, *passages, **marks)
        self.depth, self.spacing, self.air = len(costs), spacing, set(self.costs)

    def at(self, cell, step):
        return *super().at(cell, step), cell[2] + sum(step[2:])

    def on_map(self, cell):
        return super().on_map(cell) and 0 <= cell[2] < self.depth

    def offsets(self, cell):
        return super().offsets(cell[:2])

    def length_of(self, cell, step, length):
        if self.moves.layout:
            return length * self.spacing[0]
        return length * self.true_length(step) / math.hypot(*step)

    def true_length(self, step):
        return math.hypot(*(d * side for d, side in zip(step, self.spacing, strict=False)))

    def squared_distance(self, a, b):
        """Any cell of a nearer floor is nearer."""
        return abs(a[2] - b[2]), super().squared_distance(a, b)


class FlyingOracle(FloorsOracle):
    def offsets(self, cell):
        return [(step, math.hypot(*step), None) for step in self.touching(cell)]

    def touching(self, cell):
        return FLIGHTS[self.moves.count]

    def squared_distance(self, a, b):
        return sum((u - v) ** 2 for u, v in zip(a, b, strict=True))

    def steps(self, cell):
        for step in self.touching(cell):
            if (to := moved(cell, step)) in self.costs and self.may_fly(cell, step):
                yield from self.priced(cell, to, step)

    def may_fly(self, cell, step):
        corners = self.moves.corners
        if corners == "never" and any(moved(cell, by) not in self.air for by in passed_by(step)):
            return False
        if corners != "one" and not self.blocks:
            return True
        ways = ([moved(cell, by) for by in way] for way in ways_through(step))
        are_clear = (
            self.blocks.isdisjoint(pairwise(way))
            and (corners == "always" or self.air.issuperset(way))
            for way in ways
        )
        return all(are_clear) if corners == "never" else any(are_clear)

    def priced(self, cell, to, step):
        if (cell, to) not in self.links and (cell, to) not in self.blocks:
            paid_at = (cell, to) if self.moves.charge == "mean" else (to, to)
            cost = sum(exact(self.costs[end]) for end in paid_at) // 2
            yield to, self.exact_lengths[step] * cost, step

    @cached_property
    def exact_lengths(self):
        return {step: exact(self.true_length(step)) for step in FLIGHTS[26]}


class WalkingOracle(FlyingOracle):
    def __init__(self, costs, moves, *passages, **rest):
        super().__init__(costs, moves, *passages, **rest)
        self.costs = {
            (x, y, z): cost
            for (x, y, z), cost in self.costs.items()
            if z and not costs[z - 1][y][x] < math.inf and self.has_room(x, y, z, z)
        }
        self.footholds = defaultdict(list)
        for x, y, z in self.costs:
            self.footholds[x, y].append(z)

    def has_room(self, x, y, lowest, highest):
        """For the body, with its feet anywhere between these heights."""
        body = range(lowest, min(highest + self.moves.height, self.depth))
        return all((x, y, z) in self.air for z in body)

    def touching(self, cell):
        return FLIGHTS[6 if self.moves.count == 4 else 26]

    def steps(self, cell):
        x, y, z = cell
        for dx, dy in STEPS[: self.moves.count]:
            for landing in self.footholds.get((x + dx, y + dy), ()):
                to, top = (x + dx, y + dy, landing), max(z, landing)
                sides = [(x + dx, y, top), (x, y + dy, top)] if dx and dy else []
                if (
                    -self.moves.drop <= landing - z <= self.moves.climb
                    and all(self.has_room(*place, top) for place in (cell, to, *sides))
                    and all(self.blocks.isdisjoint([(cell, by), (by, to)]) for by in sides)
                ):
                    yield from self.priced(cell, to, (dx, dy, 0))
