cimport cython
from libc.stdint cimport int64_t, uint32_t

from ..frontier.frontier cimport Frontier
from ..graph.breadth_first cimport Flood
from ..graph.dijkstra cimport Log
from ..map.coarse_mask cimport CoarseMask
from .distances cimport Distances
from .flow cimport Flow
from .graph cimport Cell, Graph, Unit
from .window cimport Window


cdef struct Guide:
    # The route is a stack, with the goal at the bottom and the unit's end on top.
    Cell* cells
    int64_t* distances
    Py_ssize_t length  # 0 if the unit has no route
    Py_ssize_t cell_capacity
    Py_ssize_t distance_capacity
    Py_ssize_t last_found  # where `to_goal_from_afar` last found a cell
    Window window
    Flow* flow  # if it is not NULL, it steers the unit, and the route and the window do not
    CoarseMask mask  # of the route and the window


@cython.final
cdef class Guides(Distances):
    cdef Guide* guides
    cdef Py_ssize_t guide_capacity
    cdef Py_ssize_t goal_capacity
    cdef Py_ssize_t layer_capacity
    cdef public Py_ssize_t window_cells  # a window stops growing once it has this many

    # Scratch memory. `marks` and `costs` are by cell, and are all 0 between searches.
    cdef uint32_t* marks  # of a flood
    cdef uint32_t* queue
    cdef double* costs  # of Dijkstra's algorithm
    cdef Frontier frontier
    cdef Log improved

    cdef int check_unit(self, Py_ssize_t unit) except -1
    cdef const Graph* graph_for(self, const Guide* guide) noexcept nogil
    cdef Unit add_unit(self) except -1
    cdef void drop_route(self, Unit unit, Cell goal) noexcept nogil
    cdef void exchange(self, Unit a, Unit b) noexcept nogil
    cdef int64_t untolled(self, Unit unit, Cell cell) noexcept nogil
    cdef bint is_lost(self, Unit unit, Cell cell) noexcept nogil
    cdef bint reprice(self, Guide* guide) noexcept nogil
    cdef bint repair(self, Guide* guide) except -1
    cdef int follow_window(self, Guide* guide, Cell cell) except -1 nogil
    cdef int rejoin(self, Guide* guide, Cell cell, Py_ssize_t limit) except -1 nogil
    cdef int check_one_way_steps(self, Guide* guide, Cell cell) except -1 nogil
    cdef int fill_window(self, Guide* guide, Cell cell) except -1 nogil
    cdef void find_ways_to_route(self, Guide* guide) noexcept nogil
    cdef Flood flood_from(self, const Graph* graph, Cell cell) noexcept nogil
    cdef Flood flood_from_all(
        self, const Graph* graph, const Cell[::1] cells, bint backward, Py_ssize_t enough
    ) noexcept nogil
    cdef Flood nearest_cells(self, const Graph* graph, Cell cell, Py_ssize_t enough) noexcept nogil
    cdef Py_ssize_t spread_to_route(
        self, Flood* flood, const Guide* guide, Py_ssize_t limit
    ) noexcept nogil
    cdef Cell reached_from(self, const Graph* graph, Cell cell) noexcept nogil
    cdef void clear_marks(self, const Flood* flood) noexcept nogil
