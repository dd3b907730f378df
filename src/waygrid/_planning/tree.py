"""The shortest-path tree: the cheapest way to every cell that a search with no goal can reach.

There are two kinds, with the same methods. A `Tree` lists each cell's parent. A `SweptTree` has
only the costs, and works out a parent from them and from the map when it is asked for one.

Both have an entry for each "slot". In a large tree a node's slot is its index. A small tree lists
its nodes in order, and a slot is a position in that list.
"""

from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet
from .._core.map.editor import Editor, Follower
from .._core.map.move_tables import MoveTables
from .._core.map.terrain import Terrain
from .._core.search.inspection import reached_nodes
from .._core.search.query import Query
from .._core.search.result import Result
from .._core.search.run import Run
from .._core.search.tree import ListedTree
from .._core.sweep.plain_field import search_plainly
from .._core.sweep.repair import RepairableCosts
from .._core.sweep.short_range import search_if_short
from .._core.sweep.store import CostStore
from .._core.sweep.tree import ImplicitTree
from .._core.wavefront.field import spread_field
from .._inputs.cell_sets import NO_CELLS, Indices
from ..route import STATUSES, Status
from . import sweeps
from .algorithms import FieldEngine, can_be_repaired, choose_for_field, needs_parents
from .versions import Store, Version

Slots: TypeAlias = NDArray[np.int32] | NDArray[np.int64]
# Its cells as uint32 with the cheapest first, and then the arguments of `listed_tree`.
ShortRange: TypeAlias = tuple[bytes, tuple[bytes, ...], Status]

# A tree that reaches less than this share of its map is listed, so that its time and its memory
# do not depend on the map's size, and so that it does not hold the map.
_SMALL = 1 / 32
_LIMIT, _UNREACHABLE = Status.LIMIT, Status.UNREACHABLE  # looking up an enum's member is slow


class Tree(NamedTuple):
    nodes: Indices | None
    costs: NDArray[np.float64]  # infinity where a node was not reached
    parents: NDArray[np.int32]  # slots; -1 where a node was not reached, and its own at a root
    ending: Status  # UNREACHABLE, or LIMIT if there may be more
    expanded: int
    ways: NDArray[np.uint8] | None = None  # see _core/search/tree.pyx

    def slot(self, node: int) -> int:
        """Return a node's slot, or -1 if it was not reached."""
        if self.nodes is None:
            return node if self.parents[node] >= 0 else -1
        slot = int(self.nodes.searchsorted(np.uint32(node)))
        return slot if slot < len(self.nodes) and self.nodes[slot] == node else -1

    def slots(self, nodes: NDArray[np.int64]) -> NDArray[np.int64]:
        if self.nodes is None:
            return np.where(self.parents[nodes] < 0, -1, nodes)
        slots = np.searchsorted(self.nodes, nodes.astype(np.uint32))
        return np.where(np.append(self.nodes.astype(np.int64), -1)[slots] == nodes, slots, -1)

    def nodes_at(self, slots: Slots) -> NDArray[np.int64]:
        return (slots if self.nodes is None else self.nodes[slots]).astype(np.int64)

    def parents_at(self, slots: Slots) -> NDArray[np.int32]:
        return self.parents[slots]

    def reached(self) -> NDArray[np.int64]:
        """Return the slots of the nodes that were reached."""
        return (self.parents >= 0).nonzero()[0]

    def path(
        self, slot: int, tables: MoveTables, size: tuple[int, int], to_root: bool, version: int
    ) -> Result:
        """Return the path from a slot that was reached to its root, or the other way round."""
        tree = ListedTree(tables, size, to_root, self.nodes, self.costs, self.parents, self.ways)
        return tree.path(slot if self.nodes is None else self.nodes[slot], self.expanded, version)

    def explicit(self) -> "Tree":
        """Return a tree that needs no map, as a pickle must."""
        return self


class SweptTree:
    """It holds the terrain, so the next edit of the grid copies the map: a small part of the time
    that such a tree takes to make. A tree from `updated` does not: see versions.py."""

    nodes = None

    def __init__(self, version: Version, ending: Status | None) -> None:
        self._version, self._ending, self.expanded = version, ending, version.reached

    @property
    def costs(self) -> NDArray[np.float64]:
        return self._version.costs()

    @property
    def ending(self) -> Status:
        if self._ending is None:  # a repair cannot tell if the limit still cuts anything off
            self._ending = grow_tree(self._version.terrain(), self._version.query).ending
        return self._ending

    @cached_property
    def parents(self) -> NDArray[np.int32]:
        parents = np.empty(len(self.costs), np.int32)
        self._version.implicit().read_parents(None, parents, False)
        return parents

    def updated(self, editor: Editor, terrain: Terrain, query: Query) -> "SweptTree | None":
        """Return the tree for the same query on the editor's terrain, or None if that has to be
        grown anew."""
        if not can_be_repaired(terrain, query):
            return None
        version = self._version.updated(editor, terrain, query)
        ending = _UNREACHABLE if query.max_cost == np.inf else None
        return None if version is None else SweptTree(version, ending)

    def slot(self, node: int) -> int:
        return node if self.costs[node] < np.inf else -1

    def slots(self, nodes: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(self.costs[nodes] < np.inf, nodes, -1)

    def nodes_at(self, slots: Slots) -> NDArray[np.int64]:
        return slots.astype(np.int64)

    def parents_at(self, slots: Slots) -> NDArray[np.int32]:
        if "parents" in vars(self):
            return self.parents[slots]
        parents = np.empty(len(slots), np.int32)
        self._version.implicit().read_parents(slots.astype(np.uint32), parents, False)
        return parents

    def reached(self) -> NDArray[np.int64]:
        return (self.costs < np.inf).nonzero()[0]

    def path(
        self, slot: int, tables: MoveTables, size: tuple[int, int], to_root: bool, version: int
    ) -> Result:
        return self._version.implicit().path(slot, self.expanded, version)

    def explicit(self) -> Tree:
        parents = np.empty(len(self.costs), np.int32)
        ways = np.frombuffer(self._version.implicit().read_parents(None, parents, True), np.uint8)
        return Tree(None, self.costs, parents, self.ending, self.expanded, ways)


AnyTree: TypeAlias = Tree | SweptTree


def field_query(terrain: Terrain, sources: int | Indices, inward: bool = False) -> Query:
    """Return a query for the cheapest way from the sources to every cell, or to them."""
    query = Query(sources, CellSet(terrain, NO_CELLS), "auto")
    query.backward = inward
    return query


def grow_tree(
    terrain: Terrain, query: Query, workers: int | None = 1, follower: Follower | None = None
) -> AnyTree:
    """Search from a `field_query` to its end. With `turn_cost`, the nodes are not cells: see
    `cells_reached`. A tree that is to be updated needs a follower from before its terrain."""
    engines = choose_for_field(terrain, query)
    if engines[0] == "tree":
        return _read_tree(terrain, *_run_loop(terrain, query, "tree"))
    store = _work_out_costs(terrain, query, engines, workers)
    ending = _LIMIT if store.apply_limit() else _UNREACHABLE
    if store.reached >= _SMALL * terrain.size:
        field = RepairableCosts(terrain, store.keep_costs(), store.reached)
        return SweptTree(Version(Store(field, follower or Follower()), query), ending)
    return listed_tree(ImplicitTree(terrain, query, store).listed(store.reached_cells()), ending)


def search_short_range(terrain: Terrain, query: Query) -> ShortRange | None:
    """Answer a `field_query` that reaches only a few steps from one cell; otherwise return None."""
    if query.max_cost == np.inf or type(query.start) is not int or needs_parents(terrain, query):
        return None
    if (found := search_if_short(terrain, query)) is None:
        return None
    store, reached, order, is_cut = found
    listed = ImplicitTree(terrain, query, store).listed(reached)
    return order, listed, _LIMIT if is_cut else _UNREACHABLE


def listed_tree(listed: tuple[bytes, ...], ending: Status) -> Tree:
    """Return the tree that `ImplicitTree.listed` describes."""
    nodes, costs, parents, ways = listed
    arrays = np.frombuffer(nodes, np.uint32), np.frombuffer(costs), np.frombuffer(parents, np.int32)
    return Tree(*arrays, ending, len(arrays[0]), np.frombuffer(ways, np.uint8))


def cells_reached(terrain: Terrain, query: Query, tree: AnyTree) -> NDArray[np.int64]:
    """Return the cell of each node that a query's tree reaches, perhaps with repeats."""
    return tree.nodes_at(tree.reached()) // query.nodes_per_cell(terrain)


def _work_out_costs(
    terrain: Terrain, query: Query, engines: tuple[FieldEngine, ...], workers: int | None
) -> CostStore:
    if engines[0] == "sweep":
        sweep = sweeps.begin(terrain, query)
        if sweeps.finish(sweep, terrain, workers):
            return sweep
        del sweep  # so that the next engine can use its memory
    if _least_start(query) < 0 and can_be_repaired(terrain, query):
        return search_plainly(terrain, query)  # the loop's costs would not be those of a repair
    if engines[-1] == "wavefront":
        return spread_field(terrain, query)
    store = CostStore(terrain, query)
    store.take_over_from(*_run_loop(terrain, query, "field"))
    return store


def _least_start(query: Query) -> float:
    """Return the least starting cost, or 0 if none is below that."""
    return 0.0 if query.start_costs is None else float(query.start_costs.min(initial=0))


def _run_loop(terrain: Terrain, query: Query, algorithm: str) -> tuple[Run, float]:
    """The heap takes no negative costs, so the starting costs are raised until there are none.
    Returns the finished run, and what has to be added to its costs."""
    given, shift = query.start_costs, _least_start(query)
    raised = query.leg(query.start, query.goals)
    raised.backward, raised.algorithm = query.backward, algorithm
    raised.start_costs = None if given is None else given - shift
    raised.max_cost -= shift
    run = Run(terrain, raised)
    run.finish(terrain)
    return run, shift


def _read_tree(terrain: Terrain, run: Run, shift: float) -> Tree:
    ending = STATUSES[run.finish(terrain).ending]
    reached = np.frombuffer(reached_nodes(run), [("cost", "d"), ("node", "u4"), ("parent", "u4")])
    nodes, firsts = np.unique(reached["node"], return_index=True)
    slots = np.searchsorted(nodes, reached["parent"][firsts]).astype(np.int32)
    return Tree(nodes, reached["cost"][firsts] + shift, slots, ending, run.expanded)


def laid_out(tree: AnyTree, values: NDArray[Any], size: int, elsewhere: float) -> NDArray[Any]:
    """Turn a value for each slot of a tree into one for each of the map's `size` cells."""
    if tree.nodes is None:
        return values
    whole = np.full((size, *values.shape[1:]), elsewhere, values.dtype)
    whole[tree.nodes] = values
    return whole
