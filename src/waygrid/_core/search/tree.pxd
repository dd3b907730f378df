from libc.stdint cimport uint64_t

from ..base.owner cimport Owner
from ..geometry.ground cimport LISTED_RISES
from ..map.map cimport Map
from ..map.move_tables cimport WALKING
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
    return LISTED_RISES if map.rules.motion == WALKING else (map.rules.count + 7) // 8


cdef inline uint64_t way_bit(
    const Map* map, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    """The bit of a step among a cell's ways. A walker has a byte for each rise that is listed."""
    if map.rules.motion != WALKING:
        return <uint64_t>1 << direction
    cdef Py_ssize_t byte = (b - a - map.offset[direction]) // map.per_floor + LISTED_RISES // 2
    return <uint64_t>1 << (8 * byte + direction) if 0 <= byte < LISTED_RISES else 0
