from libc.stdint cimport uint64_t

from ..base.owner cimport Owner
from ..map.map cimport Map
from .result cimport Result


cdef class Tree(Owner):
    cdef const Map* map  # only its size and its rule are read
    cdef bint to_root  # whether routes lead to the roots, and not from them
    cdef bint knows_ways

    cdef int prepare(self) except -1
    cdef double cost_in(self, Py_ssize_t cell) noexcept nogil
    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil
    cdef int follow(self, Py_ssize_t cell, bint forwards, Result result) except -1


cdef inline int bytes_for_ways(const Map* map) noexcept nogil:
    """A tree that lists its ways has this many bytes for each cell, the lowest bits first."""
    return (map.rules.count + 7) // 8
