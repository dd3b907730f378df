# Expands a node the textbook way: one step in each direction.

from libc.math cimport INFINITY

from .bits cimport lowest_bit
from .edges cimport LINK, Edges, edges_of, next_edge
from .guide cimport expect
from .layers cimport Layers, legal_steps, on_map, position
from .line cimport View
from .memory cimport prefetch
from .scratch cimport Node
from .state cimport CHEAPEST, CHEAPEST_THEN_SHORTEST, State, offer
from .tracer cimport ADDED, CORNER, WALL, Recorder, Tracer, note


cdef inline void expand_by_steps(State* s, Py_ssize_t cell, Tracer* tracer) noexcept nogil:
    """For a cell that is not special, whose legal steps are in the plain tables."""
    cdef const Layers* layers = s.layers
    cdef unsigned legal = legal_steps(layers, cell), untried = (1 << layers.rules.count) - 1
    cdef Py_ssize_t x, y, next_x, next_y, neighbor
    cdef double costs[8]
    cdef int d
    x, y = position(layers, cell)
    if Tracer is Recorder or s.order < CHEAPEST:
        price_steps(s, cell, y, legal, costs, layers.rules.count, True)
        untried = untried if Tracer is Recorder else legal
    elif s.order == CHEAPEST_THEN_SHORTEST:
        untried = price_steps(s, cell, y, legal, costs, layers.rules.count, True)
    elif layers.rules.count == 4:  # constants let the compiler unroll the loop
        untried = price_steps(s, cell, y, legal, costs, 4, False)
    else:
        untried = price_steps(s, cell, y, legal, costs, 8, False)
    cdef unsigned coming = untried & legal
    while coming:
        d = lowest_bit(coming)
        coming &= coming - 1
        expect(&s.guide, cell + layers.offset[d])
        expect(&s.guide, cell + 2 * layers.offset[d])
        prefetch(s.nodes + cell + 3 * layers.offset[d])
        prefetch(layers.costs + cell + 3 * layers.offset[d])
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        neighbor = cell + layers.offset[d]
        next_x, next_y = x + layers.rules.dx[d], y + layers.rules.dy[d]
        if Tracer is Recorder and not legal >> d & 1:
            if on_map(layers, next_x, next_y):
                note(tracer, neighbor, WALL if layers.costs[neighbor] == INFINITY else CORNER, 0)
            continue
        offer(s, neighbor, next_x, next_y, cell, costs[d], 1, tracer)


cdef inline unsigned price_steps(
    const State* s, Py_ssize_t cell, Py_ssize_t y, unsigned legal, double* costs, int n, bint ties
) noexcept nogil:
    """Fill in the cost so far after each of `n` steps. Returns those that may be news.

    Most are not, at random, so this is written to need no branch.
    """
    cdef const Layers* layers = s.layers
    cdef const double* lengths = s.lengths + y * layers.ruler.stride
    cdef double cost_so_far = s.nodes[cell].cost, cost
    cdef double from_here = s.share_left * layers.costs[cell], share_entered = 1 - s.share_left
    cdef const Node* node
    cdef Py_ssize_t neighbor
    cdef unsigned news = 0
    cdef bint better
    cdef int d
    for d in range(n):
        neighbor = cell + (layers.offset[d] & -<Py_ssize_t>(legal >> d & 1))  # stay on the map
        node = &s.nodes[neighbor]
        cost = cost_so_far + lengths[d] * (from_here + share_entered * layers.costs[neighbor])
        better = cost * (1 - 1e-9) <= node.cost if ties else cost < node.cost
        news |= <unsigned>((node.arrival < s.first_arrival) | better) << d
        costs[d] = cost
    return news & legal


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
