cimport cython
from libc.stdint cimport uint32_t

from ..base.owner cimport Pooled
from ..frontier.frontier cimport Frontier
from ..geometry.straighten cimport Outline, Stretch
from ..map.cell_set cimport Cells
from ..map.map cimport XY
from ..map.terrain cimport Terrain
from ..map.view cimport View
from ..search.query cimport Query
from ..search.result cimport Result
from .hierarchy cimport Hierarchy
from .subgoals cimport Subgoals

cdef enum:
    MAX_GOALS = 16  # each has to be joined to the graph, so with more the landmarks do better


cdef struct Label:  # the best way from one side's end to a node
    double distance  # infinity if there is none
    uint32_t parent  # NO_NODE if the node is joined to the end itself
    uint32_t trail  # from the parent or, if there is none, which of the side's ends it is


cdef struct Side:
    XY ends[MAX_GOALS]
    int end_count
    uint32_t* entrances  # the nodes of the core that it has reached
    Py_ssize_t entrance_count
    uint32_t top  # where its part of the best route ends, or NO_NODE if that route is direct


@cython.final
cdef class Climb(Pooled):
    cdef Hierarchy hierarchy
    cdef Subgoals subgoals
    cdef Py_ssize_t capacity  # in nodes
    cdef Side sides[2]
    cdef double best  # the length of the best route so far
    cdef XY direct_goal  # where that ends, if it passes no node
    cdef long long expanded

    # The two sides share these. Each knows a node by 2 * its number + the side.
    cdef Label* labels
    cdef uint32_t* reached
    cdef Py_ssize_t reached_count
    cdef Frontier frontier

    cdef uint32_t* joined
    cdef Outline outline  # the route that was found
    cdef Stretch* stretches  # of that outline; a growable array
    cdef Py_ssize_t stretch_capacity

    cdef int find(
        self, View view, uint32_t start, const Cells* goals, double max_cost
    ) except -1 nogil
    cdef int put_away(self) except -1


cdef Climb climb_for(Terrain terrain, Query query)
cpdef Result route_by_hierarchy(Terrain terrain, Query query)
