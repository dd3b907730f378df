"""Lets a field be updated in place, while every earlier field still reads as it did.

To copy the costs for each update would take longer than to repair them. So a field and its updates
share one `Store`, which has the costs of the latest, and its own copy of the map: were it to hold
the grid's, each edit of the grid would copy that. Each earlier `Version` has a log of what the next
update overwrote, and a link to the next version. If it is ever read again, it copies the store and
takes those updates back. The links lead only forwards, so a version that is dropped is freed.
"""

from __future__ import annotations

from _thread import RLock

import numpy as np
from numpy.typing import NDArray

from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.sweep.repair import CostEditor, Repair, Sources, UndoLog
from .._core.sweep.store import CostArray
from .._core.sweep.tree import ImplicitTree

# A repair that writes more than one cost for this many cells is slower than a new field.
_CELLS_PER_WRITE = 8
_LEAST_WRITES = 256  # on any map, so few take less time than to set up a new field
# A version takes about the memory of this many entries of a log.
_ENTRIES_PER_VERSION = 48


class Version:
    """One state of a store. Once there is a `newer`, `ground` and `log` lead back from that."""

    __slots__ = ("ground", "log", "newer")

    ground: dict[int, float]  # the map's costs at the cells that were then edited
    log: UndoLog

    def __init__(self) -> None:
        self.newer: Version | None = None


class Store:
    """A map and a field's costs on it, as they are in the `latest` version.

    Both are changed by copy on write, so stores and readers may share them freely.
    """

    def __init__(self, terrain: Terrain, costs: CostArray, reached: int, edit_count: int) -> None:
        self.map, self.field, self.reached = Editor(terrain), CostEditor(costs), reached
        # That of the grid's journal. It is None if an update was given up half way.
        self.edit_count: int | None = edit_count
        self.latest = Version()
        self.implicit: ImplicitTree | None = None
        self.costs: NDArray[np.float64] | None = None
        self.sources: Sources | None = None
        self.logged = 0  # the entries of all the logs, which the first version may still hold


class SharedCosts:
    """One field's claim on a store. Any number of threads may use it."""

    __slots__ = ("_edit_count", "_lock", "_store", "_version", "query", "reached")

    def __init__(self, store: Store, query: Query, lock: RLock | None = None) -> None:
        assert store.edit_count is not None
        self._store, self._version, self._lock = store, store.latest, lock or RLock()
        self.query, self.reached, self._edit_count = query, store.reached, store.edit_count

    def terrain(self) -> Terrain:
        with self._lock:
            return self._own_store().map.terrain

    def costs(self) -> NDArray[np.float64]:
        with self._lock:
            store = self._own_store()
            if store.costs is None:
                store.costs = np.frombuffer(memoryview(store.field.array))
            return store.costs

    def implicit(self) -> ImplicitTree:
        with self._lock:
            store = self._own_store()
            if store.implicit is None:
                store.implicit = ImplicitTree(store.map.terrain, self.query, self.costs())
            return store.implicit

    def updated(
        self, editor: Editor, edit_count: int, terrain: Terrain, query: Query
    ) -> SharedCosts | None:
        """Return the costs on a later terrain of the same editor, or None if they are quicker to
        work out anew. `edit_count` must have been read before the terrain was."""
        with self._lock:
            # The result is the same from any version, so begin from the one that is at hand.
            store = self._store if self._store.edit_count is not None else self._own_store()
            assert store.edit_count is not None
            # Another thread may have brought the store past our terrain.
            edited = editor.costs_before(min(store.edit_count, edit_count))
            if edited is None:
                return None
            if store.logged > terrain.size:  # end the chain, as an old field may be holding it
                store = Store(store.map.terrain, store.field.array, store.reached, edit_count)
            if not _repair(store, list(edited), terrain, query):
                return None
            store.edit_count = edit_count
            return SharedCosts(store, query, self._lock)

    def _own_store(self) -> Store:
        """Return a store of which this is the latest version."""
        version = self._version
        if version.newer is None:
            return self._store
        chain = []
        while version.newer is not None:
            chain.append(version)
            version = version.newer
        shared = self._store
        store = Store(shared.map.terrain, shared.field.array, self.reached, self._edit_count)
        store.sources = shared.sources
        ground: dict[int, float] = {}
        for version in reversed(chain):
            store.field.undo(version.log)
            ground |= version.ground
        _write_ground(store.map, ground)
        self._store, self._version = store, store.latest
        return store


def _repair(store: Store, edited: list[int], terrain: Terrain, query: Query) -> bool:
    """Give the store a new version, which matches the terrain. Returns False if it gave up.

    The old version gets its way back before anything is written, so that it survives Ctrl-C.
    """
    if store.sources is None:
        store.sources = _sorted_sources(query)
    old, before = store.latest, {cell: store.map.terrain.cost_at(cell) for cell in edited}
    old.ground = {cell: cost for cell, cost in before.items() if cost != terrain.cost_at(cell)}
    old.log = UndoLog()
    old.newer = store.latest = Version()
    store.edit_count = store.implicit = store.costs = None

    _write_ground(store.map, {cell: terrain.cost_at(cell) for cell in old.ground})
    repair = Repair(store.map.terrain, query, store.sources, old.log)
    most_writes = max(terrain.size // _CELLS_PER_WRITE, _LEAST_WRITES)
    is_done = repair.run(store.field, old.ground, most_writes)
    store.reached += repair.gained
    store.logged += old.log.count + len(old.ground) + _ENTRIES_PER_VERSION
    return is_done


def _write_ground(editor: Editor, costs: dict[int, float]) -> None:
    width = editor.terrain.width
    for cell, cost in costs.items():
        editor.set_cell(cell % width, cell // width, cost)


def _sorted_sources(query: Query) -> Sources:
    cells, costs = np.array(query.start, np.uint32, ndmin=1), query.start_costs
    if len(cells) > 1 and not np.all(cells[:-1] < cells[1:]):
        order = cells.argsort() if costs is None else np.lexsort((costs, cells))
        cells, costs = cells[order], None if costs is None else costs[order]
    return Sources(cells, costs)
