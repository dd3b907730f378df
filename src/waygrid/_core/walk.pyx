"""Walks: reading one out of a finished search, and pricing one.

A walk is int32 pairs of x and y. It is handed out as bytes, which nobody can change.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport llabs

from .jump cimport last_heading
from .layers cimport Layers, is_open, legal_steps
from .rules cimport direction_of
from .state cimport parent_of, position
from .terrain cimport Terrain


cdef struct Point:
    int32_t x
    int32_t y


def cost_of(Terrain terrain not None, const int32_t[:, ::1] walk not None):
    """What a walk costs; infinity if it is empty or illegal."""
    cdef const Layers* layers = &terrain.layers
    cdef Py_ssize_t count = walk.shape[0], i, dx, dy
    if walk.shape[1] != 2:
        raise ValueError("a walk is pairs of x and y")
    if count == 0 or not is_open(layers, walk[0, 0], walk[0, 1]):
        return INFINITY
    cdef const Point* points = <const Point*>&walk[0, 0]
    cdef unsigned legal
    cdef double total = 0
    for i in range(1, count):
        # Every step so far was legal, so the last cell is on the map.
        legal = legal_steps(layers, points[i - 1].y * layers.width + points[i - 1].x)
        dx = <Py_ssize_t>points[i].x - points[i - 1].x
        dy = <Py_ssize_t>points[i].y - points[i - 1].y
        if max(llabs(dx), llabs(dy)) != 1 or not legal >> direction_of(dx, dy) & 1:
            return INFINITY
        total += step_cost(layers, points[i - 1], points[i], -1)
    return total


cdef tuple walk_back(const State* s, double uniform_cost):
    """The walk to the cell last taken, its running costs as doubles, and its cost.

    `uniform_cost` is the cost of every open cell, or negative if they differ.
    """
    cdef Py_ssize_t count = fill_in(s, NULL), i
    walk = PyBytes_FromStringAndSize(NULL, count * sizeof(Point))
    running_costs = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
    cdef Point* points = <Point*>PyBytes_AS_STRING(walk)
    cdef double* running = <double*>PyBytes_AS_STRING(running_costs)
    cdef double total = 0
    fill_in(s, points + count)
    running[0] = 0
    for i in range(1, count):
        total += step_cost(s.layers, points[i - 1], points[i], uniform_cost)
        running[i] = total
    return walk, running_costs, total


cdef inline double step_cost(const Layers* layers, Point at, Point to, double known) noexcept:
    """A `known` cost, unless it is negative, spares a trip to memory."""
    cdef double cost = known if known >= 0 else layers.costs[to.y * layers.width + to.x]
    return cost * layers.rules.diagonal if to.x != at.x and to.y != at.y else cost


cdef Py_ssize_t fill_in(const State* s, Point* end) noexcept:
    """Count the cells of the walk and, unless `end` is NULL, write them just before it."""
    cdef const Layers* layers = s.layers
    cdef Py_ssize_t cell = s.last_taken, count = 1, x, y, parent_x, parent_y, dx, dy, run, i
    cdef int d
    x, y = position(s, cell)
    while parent_of(s, cell) != cell:
        cell = parent_of(s, cell)
        parent_x, parent_y = position(s, cell)
        while x != parent_x or y != parent_y:  # back along the scan, then the sweep
            d = last_heading(&layers.rules, x - parent_x, y - parent_y)
            dx, dy = llabs(x - parent_x), llabs(y - parent_y)
            run = (dx or dy) if layers.rules.count == 4 else (llabs(dx - dy) or dx)
            dx, dy = layers.rules.dx[d], layers.rules.dy[d]
            if end != NULL:
                for i in range(run):
                    end[-count - i] = Point(x - i * dx, y - i * dy)
            x, y, count = x - run * dx, y - run * dy, count + run
    if end != NULL:
        end[-count] = Point(x, y)
    return count
