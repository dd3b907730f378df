cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..frontier.frontier cimport Frontier
from .graph cimport Cell, Unit
from .reservations cimport Path, Tick, Timeline
from .tables cimport Tables


cdef struct Node:  # one safe interval of one cell
    int64_t weight  # of the best way to it so far
    Tick arrival  # by that way
    Cell cell
    int32_t parent
    bint closed


cdef struct Block:  # where a cell's nodes are, side by side
    uint64_t generation  # the search that they belong to
    Py_ssize_t first


@cython.final
cdef class Sipp:
    cdef Tables tables
    cdef uint64_t random
    cdef uint64_t generation
    cdef Block* blocks
    cdef Node* nodes
    cdef Py_ssize_t node_count
    cdef Py_ssize_t node_capacity
    cdef Frontier frontier
    cdef int64_t expanded

    # The present search.
    cdef const Timeline* reservations
    cdef const char* table
    cdef Tick goal_free_from
    cdef int64_t limit

    cdef int64_t search(
        self, const Timeline* reservations, Unit unit, Cell start, int64_t limit, Path* path
    ) except -2 nogil
    cdef int expand(self, int32_t index) except -1 nogil
    cdef int relax(self, Py_ssize_t interval, Node way, int64_t distance) except -1 nogil
    cdef int write_path(self, int32_t index, Path* path) except -1 nogil


cdef enum:
    NO_PATH = -1
