from libc.stdint cimport uint32_t, uint64_t

from ..map.cell_set cimport CellSet
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from .costs cimport CostField
from .sweep cimport Sweep
from .tight cimport TightSteps


cdef class ImplicitTree:
    cdef CostField field
    # These own what the field points at.
    cdef readonly Terrain terrain
    cdef Overlay overlay
    cdef const double[::1] array
    cdef Sweep sweep

    cdef CellSet roots
    cdef double largest_start  # in size
    cdef bint is_flat
    cdef uint32_t* steps  # with flat steps: 1 more than the fewest from a root; NULL until needed
    cdef uint32_t* own_steps

    cdef int find_roots(self, object starts, object start_costs) except -1
    cdef int count_steps(self, const uint32_t* first, Py_ssize_t count, bint downhill) except -1
    cdef int prepare(self) except -1
    cdef bint leads_down(self, const TightSteps* steps) noexcept nogil
    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil
