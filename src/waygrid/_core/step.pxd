# Expands a node the textbook way: one step in each direction.

from libc.math cimport INFINITY

from .bits cimport lowest_bit
from .edges cimport LINK, Edges, edges_of, next_edge
from .layers cimport Layers, legal_steps, on_map, position
from .line cimport View
from .scratch cimport Node
from .state cimport CHEAPEST, MOST_PROMISING, State, offer
from .tracer cimport ADDED, CORNER, WALL, Recorder, Tracer, note


cdef inline void expand_by_steps(State* s, Py_ssize_t cell, Tracer* tracer) noexcept nogil:
    """For a cell that is not special, whose legal steps are in the plain tables."""
    cdef const Layers* layers = s.layers
    cdef unsigned legal = legal_steps(layers, cell)
    cdef unsigned untried = (1 << layers.rules.count) - 1 if Tracer is Recorder else legal
    cdef Py_ssize_t x, y, next_x, next_y, neighbor
    cdef double cost
    cdef int d
    x, y = position(layers, cell)
    cdef const double* lengths = s.lengths + y * layers.ruler.stride
    cdef double cost_so_far = s.nodes[cell].cost
    cdef double from_here = s.share_left * layers.costs[cell], share_entered = 1 - s.share_left
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        neighbor = cell + layers.offset[d]
        next_x, next_y = x + layers.rules.dx[d], y + layers.rules.dy[d]
        if Tracer is Recorder and not legal >> d & 1:
            if on_map(layers, next_x, next_y):
                note(tracer, neighbor, WALL if layers.costs[neighbor] == INFINITY else CORNER, 0)
            continue
        cost = cost_so_far + lengths[d] * (from_here + share_entered * layers.costs[neighbor])
        offer(s, neighbor, next_x, next_y, cell, cost, 1, tracer)


cdef inline void expand_by_edges(
    State* s, Py_ssize_t node, bint backward, Tracer* tracer
) noexcept nogil:
    """For any node, under any rule."""
    cdef Py_ssize_t cell = node >> s.heading_bits, x, y, first
    cdef int heading = node - (cell << s.heading_bits), d
    cdef Edges edges = edges_of(View(s.layers, s.marks), s.lengths, cell, backward)
    cdef double cost
    while next_edge(&edges):
        s.work += 1
        if edges.outcome != ADDED:
            note(tracer, edges.neighbor, edges.outcome, 0)
            continue
        x, y = position(s.layers, edges.neighbor)
        first, cost = edges.neighbor << s.heading_bits, s.nodes[node].cost + edges.price
        if not s.heading_bits:
            offer(s, first, x, y, node, cost, 1, tracer)
        elif edges.direction == LINK:  # one may leave a link facing any way
            for d in range(s.layers.rules.count):
                offer(s, first + d, x, y, node, cost, 1, tracer)
        else:
            cost += s.turn_cost if edges.direction != heading else 0
            offer(s, first + edges.direction, x, y, node, cost, 1, tracer)
