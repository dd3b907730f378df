"""Edits that never disturb a reader: copy on write.

A search in another thread, or an array of costs, holds a reference to the terrain that it
reads. An edit that finds such a reference goes to a copy. Each edit keeps the GIL from
that test to its last write, so nobody waits on a lock or sees half an edit.
"""

from cpython.object cimport PyObject
from libc.stdlib cimport free

from .journal cimport JOURNAL_LENGTH, Change, lose_track, reaches_back, write_down
from .layers cimport PASSAGE_END, Layers, on_map, position
from .memory cimport zeroed
from .passages cimport Passages, find, first_at, make_room, put

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)


cdef class Board:
    """Holds the current terrain of a grid, and a journal of its edits."""

    def __cinit__(self, Terrain terrain not None):
        self.terrain = terrain

    def __dealloc__(self):
        free(self.journal.changes)

    @property
    def edit_count(self):
        return self.journal.count

    def costs_before(self, long long edit_count):
        """What each cell edited since then used to cost, or None if that is forgotten."""
        if not reaches_back(&self.journal, edit_count):
            return None
        cdef Change change
        cdef dict before = {}
        for n in range(edit_count, self.journal.count):
            change = self.journal.changes[n % JOURNAL_LENGTH]
            before.setdefault(change.cell, change.old)
        return before

    def set_cell(self, Py_ssize_t x, Py_ssize_t y, double cost):
        self.prepare_to_write(x, y, x, y)
        self.store(x, y, cost)
        self.terrain.refresh(x, y, x, y)

    def set_block(
        self, int left, int top, int x_step, int y_step, const double[:, :] block not None
    ):
        """Write block[row, column] to cell (left + column * x_step, top + row * y_step)."""
        cdef Py_ssize_t rows = block.shape[0], columns = block.shape[1], row, column
        cdef Py_ssize_t right = left + (columns - 1) * x_step, bottom = top + (rows - 1) * y_step
        if min(x_step, y_step, rows, columns) < 1:
            raise ValueError("a block needs cells, and steps of 1 or more")
        self.prepare_to_write(left, top, right, bottom)
        for row in range(rows):
            for column in range(columns):
                self.store(left + column * x_step, top + row * y_step, block[row, column])
        self.terrain.refresh(left, top, right, bottom)

    def set_passage(self, bint is_link, Py_ssize_t a, Py_ssize_t b, double cost, bint both_ways):
        """Add a link or a block from one cell to another. A negative cost removes it."""
        self.terrain.check(a)
        self.terrain.check(b)
        self.prepare_to_write(0, 0, 0, 0)
        cdef Layers* layers = &self.terrain.layers
        cdef Passages* table = &layers.links if is_link else &layers.blocks
        make_room(table, self.terrain.size)
        if is_link:
            make_room(&layers.links_back, self.terrain.size)
        cdef bint opens = False
        for _ in range(1 + both_ways):
            # A link that goes may give way to a cheaper ordinary step.
            opens |= is_link and cost >= 0 or cost < 0 and find(table, a, b) != 0
            put(table, a, b, cost)
            if is_link:
                put(&layers.links_back, b, a, cost)
            a, b = b, a
        if opens:
            self.terrain.regions = self.terrain.landmarks = None
        lose_track(&self.journal)
        self.mark_end(a)
        self.mark_end(b)

    cdef int prepare_to_write(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) except -1:
        if not (
            on_map(&self.terrain.layers, left, top) and on_map(&self.terrain.layers, right, bottom)
        ):
            raise IndexError("the edit is off the map")
        if self.journal.changes == NULL:
            self.journal.changes = <Change*>zeroed(JOURNAL_LENGTH, sizeof(Change))
        if Py_REFCNT(<PyObject*>self.terrain) > 1:
            self.terrain = self.terrain.copy()
        return 0

    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept:
        cdef const Layers* layers = &self.terrain.layers
        cdef double old = layers.costs[y * layers.width + x]
        self.terrain.store(x, y, cost)
        write_down(&self.journal, layers, x, y, old)

    cdef void mark_end(self, Py_ssize_t cell) noexcept:
        """The steps that a block bars all begin beside its first cell, so that end is enough."""
        cdef Layers* layers = &self.terrain.layers
        cdef Py_ssize_t x, y
        layers.around[cell] &= ~PASSAGE_END
        if (
            first_at(&layers.links, cell)
            or first_at(&layers.links_back, cell)
            or first_at(&layers.blocks, cell)
        ):
            layers.around[cell] |= PASSAGE_END
        x, y = position(layers, cell)
        self.terrain.refresh(x, y, x, y)
