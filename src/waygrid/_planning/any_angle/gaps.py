"""The ways that a disc has through tight slanted gaps, where the roadmap has no nodes to follow.

Take the squares whose corners are four neighbouring nodes. Walls have their corners on the
lattice, so on each side of such a square, and on each cut across it, the places where the disc
fits form one interval. That makes the free space easy to describe exactly:

- An interval that reaches an open node is stood for by that node. Any other is a *gate*.
- Two nodes or gates of a square are connected within it if each cut between them has room. Halving
  finds a line through those cuts, or the cut that has none.

Each gate then belongs to its nearest node, and where two nodes' gates meet, the nodes get a link.
This keeps all connections (Mehlhorn, "A Faster Approximation Algorithm for the Steiner Problem in
Graphs", 1988).
"""

import heapq
import math
from collections.abc import Iterable
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry.free_space import FreeSpace
from ..._inputs.cells import Cell
from ...placement import Point

# Cuts that are nearer than this, in cells, are taken to be the same cut.
_FINEST_CUT = 1e-10


class Way(NamedTuple):
    cost: float
    points: list[Point]  # with both ends

    def reversed(self) -> "Way":
        return Way(self.cost, self.points[::-1])


class Gaps:
    """The gates of one disc on one map, and the ways between them and the nodes."""

    def __init__(self, offset: Point) -> None:
        self._offset = offset  # of node (0, 0)
        # For each square that needs more than the grid's steps, by its top left node.
        self._ways: dict[Cell, list[Way]] = {}
        self._gates: dict[Cell, list[Point]] = {}
        self._all_gates: set[Point] = set()
        self._ways_from: dict[Point, list[Way]] = {}

    def update(
        self, space: FreeSpace, corner: Cell, fits: NDArray[np.bool_], near: NDArray[np.bool_]
    ) -> bool:
        """Look again at the squares between a window of nodes. Returns whether any changed.

        Args:
            space: The disc on the map.
            corner: The window's top left node.
            fits: The nodes at which the disc fits.
            near: At least those from which it is half a cell or less to a place where it fits.
        """
        (left, top), (rows, columns) = corner, np.subtract(fits.shape, 1).tolist()
        gates: dict[Cell, list[Point]] = {}
        for vertical, first, second in (
            (False, np.s_[:, :-1], np.s_[:, 1:]),
            (True, np.s_[:-1], np.s_[1:]),
        ):
            may_have_gate = ~(fits[first] | fits[second]) & (near[first] | near[second])
            for y, x in np.argwhere(may_have_gate).tolist():
                if gate := space.free_span(self._point(left + x, top + y), vertical):
                    for square in (x, y), (x - vertical, y - (not vertical)):
                        gates.setdefault(square, []).append(gate)
        is_diagonal = (fits[:-1, :-1] == fits[1:, 1:]) & (fits[:-1, 1:] == fits[1:, :-1])
        is_diagonal &= fits[:-1, :-1] != fits[:-1, 1:]

        def is_inside(x: int, y: int) -> bool:
            return 0 <= x < columns and 0 <= y < rows

        stale = [square for square in self._ways if is_inside(square[0] - left, square[1] - top)]
        for square in stale:
            del self._ways[square], self._gates[square]
        fresh = {(x, y) for y, x in np.argwhere(is_diagonal).tolist()}
        fresh.update(square for square in gates if is_inside(*square))
        for x, y in fresh:
            square, own = (left + x, top + y), gates.get((x, y), [])
            nodes = [
                self._point(left + u, top + v)
                for u, v in product((x, x + 1), (y, y + 1))
                if fits[v, u]
            ]
            ways = (self._bridge(space, square, a, b) for a, b in combinations(nodes + own, 2))
            self._ways[square], self._gates[square] = [way for way in ways if way], own
        return bool(stale or fresh)

    def links(self) -> list[Way]:
        """Take in the updates, and return the cheapest way found for each pair of nodes."""
        self._all_gates = {gate for gates in self._gates.values() for gate in gates}
        self._ways_from = {}
        ways = [way for square in sorted(self._ways) for way in self._ways[square]]
        for way in ways:
            for oriented in (way, way.reversed()):
                self._ways_from.setdefault(oriented.points[0], []).append(oriented)
        tree = self._spread(Way(0, [node]) for node in self._ways_from.keys() - self._all_gates)

        links: dict[tuple[Cell, Cell], Way] = {}
        for cost, points in ways:
            first, last = tree.get(points[0]), tree.get(points[-1])
            if first is None or last is None or first.root == last.root:
                continue
            a, b = self.node_at(first.root), self.node_at(last.root)
            total = first.cost + cost + last.cost
            are_neighbors = abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1
            if not are_neighbors and ((a, b) not in links or total < links[a, b].cost):
                through = (
                    _line_to(tree, points[0])[:-1] + points + _line_to(tree, points[-1])[-2::-1]
                )
                links[a, b], links[b, a] = Way(total, through), Way(total, through[::-1])
        return list(links.values())

    def ways_out(self, space: FreeSpace, point: Point, nodes: list[Point]) -> list[Way]:
        """The ways from a point to the nodes that it can reach without passing one, cheapest
        first. `nodes` are the open ones at the corners of its square."""
        tree = self._spread(self._ways_in_square(space, point, nodes))
        ends = (end for end in tree if end not in self._all_gates)
        return [Way(tree[end].cost, _line_to(tree, end)) for end in ends]

    def way_between(self, space: FreeSpace, a: Point, b: Point) -> Way | None:
        """A way between two points that passes no node, if there is one."""
        square = self.node_at(a)
        if self.node_at(b) == square and (way := self._bridge(space, square, a, b)):
            return way
        if not self._gates.get(square):
            return None
        tree = self._spread(self._ways_in_square(space, a, []))
        ways = [
            Way(tree[gate].cost + cost, _line_to(tree, gate) + points[-2::-1])
            for cost, points in self._ways_in_square(space, b, [])
            if (gate := points[-1]) in tree
        ]
        return min(ways, default=None)

    def _ways_in_square(self, space: FreeSpace, point: Point, nodes: list[Point]) -> list[Way]:
        square = self.node_at(point)
        ends = nodes + self._gates.get(square, [])
        return [way for end in ends if (way := self._bridge(space, square, point, end))]

    def node_at(self, point: Point) -> Cell:
        """The node at a point or, if there is none, the top left one of the point's square."""
        return math.floor(point[0] - self._offset[0]), math.floor(point[1] - self._offset[1])

    def _point(self, x: int, y: int) -> Point:
        return x + self._offset[0], y + self._offset[1]

    def _spread(self, first_ways: Iterable[Way]) -> "Tree":
        """Dijkstra's algorithm through the gates. It leaves a node only if it starts there."""
        frontier = [_Branch(way.cost, 0, way.points[0], way.points) for way in first_ways]
        heapq.heapify(frontier)
        tree: Tree = {}
        while frontier:
            branch = heapq.heappop(frontier)
            if (end := branch.points[-1]) in tree:
                continue
            tree[end] = branch
            if end in self._all_gates or end == branch.root:
                for cost, points in self._ways_from.get(end, ()):
                    if points[-1] not in tree:
                        onward = _Branch(branch.cost + cost, branch.depth + 1, branch.root, points)
                        heapq.heappush(frontier, onward)
        return tree

    def _bridge(self, space: FreeSpace, square: Cell, a: Point, b: Point) -> Way | None:
        """A way between two points of a square, if the square holds one."""
        is_wide = abs(a[0] - b[0]) >= abs(a[1] - b[1])
        for vertical in (is_wide, not is_wide):
            if points := _through_cuts(space, self._point(*square), a, b, vertical):
                return Way(space.measure(points)[1][-1], points)
        return None


class _Branch(NamedTuple):
    """How a shortest-path tree reaches a point."""

    cost: float
    depth: int  # this breaks ties, so that on free ground each node is still its own root
    root: Point
    points: list[Point]  # from the point before


Tree = dict[Point, _Branch]


def _line_to(tree: Tree, end: Point) -> list[Point]:
    backward = [end]
    while True:
        branch = tree[backward[-1]]
        backward += branch.points[-2::-1]
        if not branch.depth:
            return backward[::-1]


def _through_cuts(
    space: FreeSpace, corner: Point, a: Point, b: Point, vertical: bool
) -> list[Point] | None:
    """A clear line from a to b, by way of the middles of ever closer cuts across a square."""
    if space.can_move(a, b):
        return [a, b]
    first, last = (a[0], b[0]) if vertical else (a[1], b[1])
    if abs(first - last) < _FINEST_CUT:
        return None
    cut = (first + last) / 2
    middle = space.free_span((cut, corner[1]) if vertical else (corner[0], cut), vertical)
    before = middle and _through_cuts(space, corner, a, middle, vertical)
    after = middle and before and _through_cuts(space, corner, middle, b, vertical)
    return before + after[1:] if before and after else None
