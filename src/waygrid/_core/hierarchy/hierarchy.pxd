cimport cython
from libc.stdint cimport int32_t, uint32_t

from ..map.map cimport Map
from ..map.terrain cimport DerivedTable
from .subgoals cimport Subgoals
from .trails cimport Trail, Trails

cdef enum:
    NOT_IN_CORE = -1


cdef struct Edge:
    double length
    uint32_t to
    Trail trail


cdef struct Node:
    uint32_t first_edge  # its edges end where those of the next node begin
    int32_t row  # in the table, or NOT_IN_CORE


@cython.final
cdef class Hierarchy(DerivedTable):
    cdef readonly Subgoals subgoals
    cdef Node* nodes  # one for each subgoal, and one more
    cdef Edge* edges
    cdef Trails trails
    cdef readonly Py_ssize_t core_size
    cdef double* table  # the distance between each two nodes of the core
    cdef double cell_cost  # of each cell that was open
    cdef Py_ssize_t open_count
    cdef bint is_finished

    cdef bint is_current(self, const Map* map) noexcept nogil
