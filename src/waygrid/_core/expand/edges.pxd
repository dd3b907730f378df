# Expands any node under any rule, from the list of its edges in map/edges.pxd. This is the general
# way, and several times slower than the others, so the loop takes it only where it has to.

from ..map.edges cimport (
    LINK, Edges, assume_level, cost_of, is_legal, list_all_edges, list_edges, next_candidate,
)
from ..map.map cimport position
from ..relax.relax cimport Way, relax, steps_so_far
from ..relax.rounding cimport BELOW_ANY_TIE
from ..relax.state cimport State, cell_of, compares_costs, heading_of, is_reached
from ..relax.tracer cimport Recorder, Tracer, name_of, trace


cdef inline void expand_by_edges(
    State* s, Py_ssize_t node, Tracer* tracer, bint is_level
) noexcept nogil:
    """`is_level` is a constant, and true only if there is neither flight nor gravity."""
    cdef Edges edges
    if Tracer is Recorder:  # it reports on every neighbour
        list_all_edges(&edges, s.view, cell_of(s, node), s.backward)
    else:
        list_edges(&edges, s.view, cell_of(s, node), s.backward)
    if is_level:
        assume_level(&edges)
    edges.lengths = s.lengths
    cdef Way way = Way(0, 0, 0, node, 0, steps_so_far(s, node) + 1)
    cdef int headings, _heading
    while next_candidate(&edges):
        s.work += 1
        if Tracer is not Recorder and is_behind(s, edges.neighbor, node):
            continue
        if not is_legal(&edges):
            trace(tracer, edges.neighbor, name_of(edges.obstacle), 0)
            continue
        way.x, way.y = position(s.view.map, edges.neighbor)
        way.node, way.cost = edges.neighbor << s.heading_bits, s.nodes[node].cost + cost_of(&edges)
        headings = 1
        if s.heading_bits and edges.direction == LINK:  # one may leave a link facing any way
            headings = s.view.map.rules.count
        elif s.heading_bits:
            way.node += edges.direction
            way.cost += s.turn_cost if edges.direction != heading_of(s, node) else 0
        for _heading in range(headings):
            relax(s, way, tracer)
            way.node += 1


cdef inline bint is_behind(const State* s, Py_ssize_t cell, Py_ssize_t node) noexcept nogil:
    """Whether no edge from a node could improve on a cell's way, so that it need not be priced."""
    if s.heading_bits or not compares_costs(s) or not is_reached(s, cell):
        return False
    return s.nodes[cell].cost < s.nodes[node].cost * BELOW_ANY_TIE
