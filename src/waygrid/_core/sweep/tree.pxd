from libc.stdint cimport uint32_t, uint64_t

from ..map.cell_set cimport CellSet
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from .costs cimport CostField
from .store cimport CostStore


cdef class ImplicitTree:
    cdef CostField field
    # These own what the field points at.
    cdef readonly Terrain terrain
    cdef Overlay overlay
    cdef const double[::1] array
    cdef CostStore store

    cdef CellSet roots
    cdef bint is_flat
    cdef uint32_t* steps  # with flat steps: 1 more than the fewest from a root; NULL until needed
    cdef uint32_t* own_steps

    cdef int count_steps(self, CellSet first, bint downhill) except -1
    cdef int prepare(self) except -1
    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil
