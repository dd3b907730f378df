# Lists a cell's steps under any rule: hexagons, long steps, wrapped edges, links and blocks.
# It is the definition of a legal step. The plain tables are a faster way to the same answer.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from .lattice cimport Spot, cell_at, moved, spot_of
from .layers cimport SPECIAL, Layers, has_passages, legal_steps, position
from .line cimport Line, View, follow, is_free, line_from
from .passages cimport Passages, find, first_at
from .rules cimport Rules, direction_of
from .tracer cimport ADDED, BLOCKED, CORNER, WALL, Outcome

cdef enum:
    LINK = -1  # in place of a direction


cdef struct Edges:
    View view
    const double* lengths
    Py_ssize_t cell
    Spot spot
    bint backward  # list the steps into the cell, not out of it
    int untried  # the next direction
    uint32_t link  # the next link

    # The edge that `next_edge` came to. Its price is set only if its outcome is ADDED.
    Py_ssize_t neighbor
    int direction
    Outcome outcome
    double price


cdef inline Edges edges_of(
    View view, const double* lengths, Py_ssize_t cell, bint backward
) noexcept nogil:
    """The cell is open."""
    cdef const Layers* layers = view.layers
    cdef uint32_t link = first_at(&layers.links_back if backward else &layers.links, cell)
    return Edges(view, lengths, cell, spot_of(layers, cell), backward, 0, link, 0, 0, WALL, 0)


cdef inline bint next_edge(Edges* edges) noexcept nogil:
    cdef const Layers* layers = edges.view.layers
    cdef const Passages* links = &layers.links_back if edges.backward else &layers.links
    while edges.untried < layers.rules.count:
        edges.untried += 1
        if try_step(edges, edges.untried - 1):
            return True
    if not edges.link:
        return False
    edges.neighbor, edges.price = links.entries[edges.link].other, links.entries[edges.link].cost
    edges.link, edges.direction = links.entries[edges.link].next, LINK
    edges.outcome = obstacle(edges)
    return True


cdef inline bint try_step(Edges* edges, int d) noexcept nogil:
    """False if the step leaves the map, or if a link takes its place."""
    cdef const Layers* layers = edges.view.layers
    cdef const Rules* rules = &layers.rules
    cdef int sign = -1 if edges.backward else 1
    cdef Spot there = moved(rules, edges.spot, sign * rules.dx[d], sign * rules.dy[d])
    cdef Py_ssize_t a = edges.cell, b = cell_at(layers, there)
    edges.neighbor, edges.direction = b, d
    if b < 0 or b == a:
        return False
    if edges.backward:
        a, b = b, a
    if find(&layers.links, a, b):
        return False

    cdef Line line
    edges.outcome = obstacle(edges)
    if edges.outcome == ADDED and not rules.leaps and llabs(rules.dx[d]) + llabs(rules.dy[d]) > 1:
        line = line_from(layers, there if edges.backward else edges.spot, rules.dx[d], rules.dy[d])
        if follow(edges.view, &line) != ADDED:
            edges.outcome = CORNER
    edges.price = price_of(layers, edges.lengths, a, b, d)
    return True


cdef inline Outcome obstacle(const Edges* edges) noexcept nogil:
    cdef Py_ssize_t a = edges.cell, b = edges.neighbor
    if not is_free(edges.view, b):
        return WALL
    if edges.backward:
        a, b = b, a
    return BLOCKED if find(&edges.view.layers.blocks, a, b) else ADDED


cdef inline double price_of(
    const Layers* layers, const double* lengths, Py_ssize_t a, Py_ssize_t b, int d
) noexcept nogil:
    cdef double cost = layers.costs[b]
    if layers.rules.mean:
        cost = 0.5 * layers.costs[a] + 0.5 * cost
    if layers.ruler.stride:
        lengths += position(layers, a)[1] * layers.ruler.stride
    return lengths[d] * cost


cdef inline double price_between(View view, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """What the cheapest step from one cell to another costs; infinity if there is none."""
    cdef const Layers* layers = view.layers
    cdef Py_ssize_t x, y, dx, dy
    cdef double price = INFINITY
    cdef Edges edges
    if not is_free(view, a):
        return INFINITY
    if view.marks != NULL or layers.around[a] & SPECIAL:
        edges = edges_of(view, layers.ruler.lengths, a, False)
        while next_edge(&edges):
            if edges.neighbor == b and edges.outcome == ADDED:
                price = min(price, edges.price)
        return price
    x, y = position(layers, a)
    dx, dy = position(layers, b)
    dx, dy = dx - x, dy - y
    if max(llabs(dx), llabs(dy)) != 1 or not legal_steps(layers, a) >> direction_of(dx, dy) & 1:
        return INFINITY
    return price_of(layers, layers.ruler.lengths, a, b, direction_of(dx, dy))


cdef inline bint is_two_way(const Layers* layers) noexcept nogil:
    """Whether every legal step is sure to be legal backwards too."""
    return layers.rules.two_way and not has_passages(layers)
