"""The cheapest ways to every cell that a search can reach."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import harvest
from ._core.cell_set import CellSet
from ._core.run import Run
from ._core.terrain import Terrain
from .goals import NO_CELLS, Indices
from .query import NO_TERMS, STATUSES, Terms
from .route import Status


class Tree(NamedTuple):
    """A small tree lists its nodes, in order. In a large one each node's place is its index."""

    nodes: Indices | None
    costs: NDArray[np.float64]  # infinity where a node was not reached
    parents: NDArray[np.int32]  # places; -1 where a node was not reached, and its own at a root
    ending: Status  # UNREACHABLE, or LIMIT if there may be more
    expanded: int

    def places(self, nodes: NDArray[np.int64]) -> NDArray[np.int64]:
        """-1 for a node that was not reached."""
        if self.nodes is None:
            return np.where(self.parents[nodes] < 0, -1, nodes)
        places = np.searchsorted(self.nodes, nodes.astype(np.uint32))
        return np.where(np.append(self.nodes.astype(np.int64), -1)[places] == nodes, places, -1)

    def nodes_at(self, places: NDArray[np.int32] | NDArray[np.int64]) -> NDArray[np.int64]:
        return (places if self.nodes is None else self.nodes[places]).astype(np.int64)

    def walk(self, place: int, width: int, to_root: bool) -> tuple[bytes, bytes]:
        """Between a place that was reached and its root, with the running costs."""
        return harvest.trace_back(self.parents, self.costs, self.nodes, place, width, to_root)

    def reached(self) -> NDArray[np.int64]:
        """The places of the nodes that were reached."""
        return np.flatnonzero(self.parents >= 0)


def flood(
    terrain: Terrain,
    roots: int | Indices,
    terms: Terms = NO_TERMS,
    ways: str = "forward",
    root_costs: NDArray[np.float64] | None = None,
) -> Run:
    """A search with no goal, run to its end."""
    run = Run(terrain, CellSet(terrain, NO_CELLS), "field", True, *terms[:4], ways)
    run.begin(terrain, roots, terms.heading, root_costs)
    run.advance(terrain)
    return run


def tree_of(terrain: Terrain, run: Run) -> Tree:
    """What a flood found."""
    roll = harvest.roll_of(run)
    nodes = None if roll is None else np.unique(np.frombuffer(roll, np.uint32))
    size = terrain.size * run.headings if nodes is None else len(nodes)
    costs, parents = np.empty(size), np.empty(size, np.int32)
    if nodes is None:
        harvest.read_all(run, costs, parents)
    else:
        harvest.read_some(run, nodes, costs, parents)
        parents = np.searchsorted(nodes, parents.view(np.uint32)).astype(np.int32)
    return Tree(nodes, costs, parents, STATUSES[run.result], run.expanded)
