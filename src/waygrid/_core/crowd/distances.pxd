from libc.stdint cimport INT64_MAX, int32_t, int64_t

from ..base.owner cimport Owner
from .graph cimport Cell, Graph, Unit


cdef class Distances(Owner):
    cdef Py_ssize_t cell_count
    cdef list terrains  # by layer
    cdef Graph* graphs
    cdef Py_ssize_t layer_count
    cdef Py_ssize_t graph_capacity
    cdef int32_t* layers  # by unit
    cdef readonly Py_ssize_t count  # of units
    cdef Cell* goals

    cdef int check_cells(self, const Cell[::1] cells) except -1
    cdef int require_all(self) except -1
    cdef Cell next_on_route(self, Unit unit, Cell cell) except -2 nogil
    cdef int prepare(self, Unit unit, Cell cell) except -1 nogil
    cdef int64_t to_goal(self, Unit unit, Cell cell) noexcept nogil
    cdef int64_t to_goal_from_afar(self, Unit unit, Cell cell) noexcept nogil


cdef inline int64_t no_way() noexcept nogil:
    """The distance of a cell with no known way to the goal. Adding weights cannot overflow it."""
    return INT64_MAX // 4


cdef inline const Graph* graph_of(Distances distances, Unit unit) noexcept nogil:
    return &distances.graphs[distances.layers[unit]]
