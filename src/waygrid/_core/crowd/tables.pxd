cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t

from ..wavefront.successors cimport STEP_HEADINGS, Successors
from .distances cimport Distances, no_way
from .graph cimport Cell, Unit


cdef struct WaveRules:
    const Successors* successors  # NULL unless a layer's tables are filled by a wave
    int64_t step_weights[STEP_HEADINGS]


@cython.final
cdef class Tables(Distances):
    cdef bint narrow  # whether an entry has 16 bits, not 32
    cdef Py_ssize_t table_bytes
    cdef Py_ssize_t slots
    cdef char* entries
    cdef Unit* owners  # of each slot
    cdef const uint16_t[::1] tolls
    cdef WaveRules* waves  # by layer
    cdef Py_ssize_t wave_capacity

    cdef int set_up_layer(self, Py_ssize_t layer) except -1
    cdef const char* table_of(self, Unit unit) except NULL nogil


cdef inline int64_t look_up(const char* table, bint narrow, Cell cell) noexcept nogil:
    """An entry is 1 more than the distance, or 0 if there is no way, as a flood's marks are."""
    cdef uint32_t entry = (<const uint16_t*>table)[cell] if narrow else (<uint32_t*>table)[cell]
    return entry - 1 if entry else no_way()
