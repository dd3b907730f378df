"""Edits that never disturb a reader: copy on write.

A search in another thread, or an array of costs, holds a reference to the terrain that it
reads. An edit that finds such a reference goes to a copy. Each edit keeps the GIL from
that test to its last write, so nobody waits on a lock or sees half an edit.
"""

from cpython.object cimport PyObject

from .layers cimport on_map
from .terrain cimport Terrain

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)


cdef class Board:
    """Holds the current terrain of a grid."""

    cdef readonly Terrain terrain

    def __cinit__(self, Terrain terrain not None):
        self.terrain = terrain

    def set_cell(self, Py_ssize_t x, Py_ssize_t y, double cost):
        self.prepare_to_write(x, y, x, y)
        self.terrain.store(x, y, cost)
        self.terrain.refresh(x, y, x, y)

    def set_block(
        self, int left, int top, int x_step, int y_step, const double[:, :] block not None
    ):
        """Write block[row, column] to cell (left + column * x_step, top + row * y_step)."""
        if min(x_step, y_step, block.shape[0], block.shape[1]) < 1:
            raise ValueError("a block needs cells, and steps of 1 or more")
        self.prepare_to_write(
            left, top, left + (block.shape[1] - 1) * x_step, top + (block.shape[0] - 1) * y_step
        )
        self.terrain.write(left, top, x_step, y_step, block)

    cdef int prepare_to_write(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) except -1:
        if not (
            on_map(&self.terrain.layers, left, top) and on_map(&self.terrain.layers, right, bottom)
        ):
            raise IndexError("the edit is off the map")
        if Py_REFCNT(<PyObject*>self.terrain) > 1:
            self.terrain = self.terrain.copy()
        return 0
