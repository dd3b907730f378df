from libc.stdint cimport uint32_t

from ..base.owner cimport Pooled
from ..frontier.frontier cimport Frontier
from ..map.map cimport Box
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from ..search.query cimport Query
from .costs cimport BlockState, CostField


cdef class CostArray:
    cdef double* costs
    cdef Py_ssize_t size


cdef class StoreMemory(Pooled):
    cdef CostArray array  # None once a field has kept it
    cdef BlockState* blocks
    cdef uint32_t* touched  # the blocks whose state is not 0, in no order
    cdef uint32_t* steps  # NULL until they are needed
    cdef Frontier frontier  # for whichever engine fills the store


cdef class CostStore:
    cdef Terrain terrain
    cdef Query query
    cdef StoreMemory memory
    cdef Overlay overlay  # owns what the field's view points at
    cdef CostField field
    cdef double max_cost
    cdef bint hit_max_cost
    cdef double best  # the cost of the cheapest goal so far
    cdef int workers  # the threads that are writing to it
    cdef Py_ssize_t touched_count
    cdef readonly Py_ssize_t reached

    cdef int check_idle(self) except -1
    cdef void touch(self, Py_ssize_t block) noexcept nogil
    cdef void fill(self, Py_ssize_t block) noexcept nogil
    cdef void fill_box(self, Box area) noexcept nogil
    cdef void fill_all(self) noexcept nogil
    cdef uint32_t* blank_steps(self) except NULL
