"""Reads a walk out of a finished search.

A walk is int32 pairs of x and y. It is handed out as bytes, which nobody can change.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdlib cimport llabs

from .edges cimport price_between, price_of
from .jump cimport last_heading
from .layers cimport ROUGH, SPECIAL, Layers, position
from .line cimport View
from .rules cimport direction_of
from .state cimport cell_of, parent_of


cdef struct Leg:  # equal steps in a row
    Py_ssize_t count
    Py_ssize_t dx
    Py_ssize_t dy


cdef tuple walk_back(const State* s):
    """The walk to the node last taken, its running costs as doubles, and its cost."""
    cdef Py_ssize_t count = walk_length(s)
    walk = PyBytes_FromStringAndSize(NULL, count * sizeof(Point))
    running_costs = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
    cdef double* running = <double*>PyBytes_AS_STRING(running_costs)
    write_walk(s, <Point*>PyBytes_AS_STRING(walk), running, count)
    return walk, running_costs, running[count - 1]


cdef Py_ssize_t walk_length(const State* s) noexcept nogil:
    cdef Py_ssize_t node = s.last_taken, count = 1, parent, x, y, from_x, from_y
    x, y = position(s.layers, cell_of(s, node))
    while parent_of(s, node) != node:
        parent = parent_of(s, node)
        from_x, from_y = position(s.layers, cell_of(s, parent))
        x, y = llabs(x - from_x), llabs(y - from_y)
        count += (x + y if s.layers.rules.count == 4 else max(x, y)) if jumped(s, parent) else 1
        node, x, y = parent, from_x, from_y
    return count


cdef void write_walk(const State* s, Point* points, double* running, Py_ssize_t n) noexcept nogil:
    """Steps are priced afresh, with their true lengths."""
    cdef const Layers* layers = s.layers
    cdef Py_ssize_t node = s.last_taken, at = n - 1, parent, x, y, from_x, from_y, i
    cdef double price
    cdef Leg leg
    x, y = position(layers, cell_of(s, node))
    while at:
        parent = parent_of(s, node)
        from_x, from_y = position(layers, cell_of(s, parent))
        while x != from_x or y != from_y:
            leg = Leg(1, x - from_x, y - from_y)
            if jumped(s, parent):
                leg = last_leg(layers, leg.dx, leg.dy)
            price = step_price(s, parent, node, leg)
            for i in range(leg.count):
                points[at - i], running[at - i] = Point(x - i * leg.dx, y - i * leg.dy), price
            x, y, at = x - leg.count * leg.dx, y - leg.count * leg.dy, at - leg.count
        node = parent
    points[0], running[0], price = Point(x, y), 0, 0
    for i in range(1, n):
        price += running[i]
        running[i] = price


cdef inline bint jumped(const State* s, Py_ssize_t parent) noexcept nogil:
    return s.even or s.jumps and not s.layers.around[parent] & ROUGH


cdef inline Leg last_leg(const Layers* layers, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """Of a sweep and then a scan that together go (dx, dy)."""
    cdef int d = last_heading(&layers.rules, dx, dy)
    dx, dy = llabs(dx), llabs(dy)
    cdef Py_ssize_t count = (dx or dy) if layers.rules.count == 4 else (llabs(dx - dy) or dx)
    return Leg(count, layers.rules.dx[d], layers.rules.dy[d])


cdef inline double step_price(
    const State* s, Py_ssize_t parent, Py_ssize_t node, Leg leg
) noexcept nogil:
    """A jump's cells all cost what its last one does."""
    cdef const Layers* layers = s.layers
    if s.even:  # this spares a trip to memory
        return layers.ruler.lengths[direction_of(leg.dx, leg.dy)] * s.cost_unit
    if s.heading_bits:
        return s.nodes[node].cost - s.nodes[parent].cost
    if layers.around[parent] & SPECIAL:
        return price_between(View(layers, s.marks), parent, node)
    return price_of(layers, layers.ruler.lengths, parent, node, direction_of(leg.dx, leg.dy))
