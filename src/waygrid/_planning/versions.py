"""Lets a field be updated in place, while every earlier field still reads as it did.

To copy the costs for each update would take longer than to repair them. So a field and its updates
are `Version`s of one `Store`, which has only the costs of the latest. Each update logs what it
overwrites. An earlier version that is read again moves to a copy of the store, on which it undoes
the updates that came after it:

    first        second       latest        the versions
      |            |            |
   UndoLog ---> UndoLog ---> UndoLog        what came after each; the last is yet to happen
                                |
                              Store

The links lead only forwards, so a log is freed as soon as no version could need it.

Threads: the versions of one field share a lock. What they hand out is never written to, as the
store is changed by copy on write.
Ctrl-C: a log joins the chain while it is empty. One compiled call then fills it and changes the
store, wholly or not at all.
"""

from __future__ import annotations

from _thread import RLock

import numpy as np
from numpy.typing import NDArray

from .._core.map.editor import Editor, Follower
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.sweep.repair import RepairableCosts, UndoLog
from .._core.sweep.tree import ImplicitTree

# An update that overwrites nothing takes about the memory of this many entries of a log.
_ENTRIES_PER_UPDATE = 48


class Store:
    """The latest costs, with a map of their own: were they to hold the grid's, each edit of the
    grid would copy that."""

    def __init__(self, field: RepairableCosts, follower: Follower) -> None:
        self.field = field
        self.follower = follower  # it may lag behind the map here, but is never ahead of it
        self.next_log = UndoLog()
        self.logged = 0  # the entries of the whole chain, which the first version may still hold
        # Views of the field, made when they are needed.
        self.costs: NDArray[np.float64] | None = None
        self.implicit: ImplicitTree | None = None


class Version:
    """One field's costs, as they are in the store when it is made. They never seem to change."""

    __slots__ = ("_follower", "_lock", "_next_log", "_store", "query", "reached")

    def __init__(self, store: Store, query: Query, lock: RLock | None = None) -> None:
        self._store, self._next_log, self._lock = store, store.next_log, lock or RLock()
        self._follower, self.query, self.reached = store.follower, query, store.field.reached

    def terrain(self) -> Terrain:
        with self._lock:
            return self._own_store().field.terrain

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
                store.implicit = ImplicitTree(store.field.terrain, self.query, self.costs())
            return store.implicit

    def updated(self, editor: Editor, terrain: Terrain, query: Query) -> Version | None:
        """Return the version for the editor's terrain, or None if it has to be worked out anew."""
        with self._lock:
            store = self._store  # any version gives the same result, so begin from the latest
            follower = store.follower.copy()
            present, cells, passages = follower.catch_up_with_passages(editor)
            if cells is None or present is not terrain:  # the latter after another thread's edit
                return None
            if store.logged > terrain.size:  # end the chain, as an old field may be holding it
                store = Store(store.field.copy(), store.follower)

            store.costs = store.implicit = None  # or the repair would have to copy what they hold
            log = store.next_log
            log.next = store.next_log = UndoLog()
            store.logged += _ENTRIES_PER_UPDATE
            if not store.field.repair(terrain, cells, passages, query, log):
                return None
            store.follower, store.logged = follower, store.logged + len(log)
            return Version(store, query, self._lock)

    def _own_store(self) -> Store:
        """Return a store of which this is the latest version."""
        log = self._next_log
        if log.next is None:
            return self._store
        logs = []
        while log.next is not None:
            logs.append(log)
            log = log.next
        store = Store(self._store.field.copy(), self._follower)
        for log in reversed(logs):
            store.field.undo(log)
        self._store, self._next_log = store, store.next_log
        return store
