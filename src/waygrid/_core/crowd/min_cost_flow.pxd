cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.owner cimport Owner
from ..frontier.frontier cimport Frontier
from ..graph.dijkstra cimport Dijkstra, Log
from .graph cimport Cell, Graph

# The nodes are the cells of each layer in turn, and then the goals.
ctypedef Py_ssize_t Node


cdef struct Arc:  # an edge that has had flow
    Node end
    int32_t amount
    int32_t next  # the next arc out of the same node, or 0


cdef struct Visit:  # of a depth-first search
    Node node
    Py_ssize_t parent


@cython.final
cdef class MinCostFlow(Owner):
    cdef list terrains
    cdef Graph* graphs  # by layer
    cdef Py_ssize_t size  # of a layer
    cdef Node first_goal
    cdef const int64_t[::1] starts
    cdef const Cell[::1] goals
    cdef const uint8_t[:, ::1] fits
    cdef uint64_t random
    cdef readonly Py_ssize_t unassigned  # how many units have no flow yet
    cdef readonly int64_t steps  # of all the units together

    # By node.
    cdef uint8_t* is_free  # it is the start of a unit with no flow, or a goal with none
    cdef int64_t* potentials  # flow only ever goes down them
    cdef int32_t* first_arcs

    cdef Arc* arcs
    cdef Py_ssize_t arc_count
    cdef Py_ssize_t arc_capacity

    # The present phase.
    cdef Dijkstra dijkstra
    cdef Frontier frontier
    cdef Log reached
    cdef Py_ssize_t unreached  # of the free starts
    cdef double radius  # the distance of the last node that was expanded
    cdef Node* level  # a stack of nodes at that same distance, which need not go through the heap
    cdef Py_ssize_t level_count
    cdef Py_ssize_t level_capacity
    cdef Visit* visits
    cdef Py_ssize_t visit_capacity

    cdef int augment_from(self, Node goal) except -1 nogil
    cdef Node way_back(self, Node node) noexcept nogil
    cdef int add_flow(self, Node start, Node end) except -1 nogil
    cdef Arc* arc_between(self, Node start, Node end) noexcept nogil
    cdef int64_t load_of(self, Node node) noexcept nogil
