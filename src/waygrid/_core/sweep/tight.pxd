# Finds the steps that lie on cheapest paths, from the costs alone.
#
# Sweeps keep no parents, which would double their work. None are needed: a step is "tight" if its
# cost is just the difference between the costs of its two ends, and the cheapest paths are exactly
# those made of tight steps. Following them "downhill", towards the lower cost, leads to a source.

from libc.math cimport INFINITY, fabs

from ..base.bits cimport larger
from ..map.edges cimport Edges, cost_of, is_legal, list_edges, next_candidate
from ..map.map cimport Map
from ..map.overlay cimport Overlay
from ..map.step_cost cimport least_for_a_step, most_for_a_path
from ..map.view cimport DEAD_END, is_marked
from .costs cimport CostField, cost_at

cdef extern from *:
    # 2^-47. Equal sums may differ by this share of themselves, as 0.1 + 0.2 and 0.3 do.
    const double TIGHT_TOLERANCE "(1 / 140737488355328.0)"


cdef inline bint has_flat_steps(
    const Map* map, Overlay overlay, double largest_start
) noexcept nogil:
    """Whether a step may cost nothing, or too little to show in a sum. Tight steps can then go
    round in a circle, and need step counts as well as costs."""
    cdef double most = most_for_a_path(map, 0 if overlay is None else overlay.largest_penalty)
    return least_for_a_step(map) <= 4 * TIGHT_TOLERANCE * (most + largest_start)


cdef inline void list_towards(
    Edges* edges, const CostField* field, Py_ssize_t cell, bint downhill
) noexcept nogil:
    """Begin to list the edges that may lead downhill, or uphill, from a cell that was reached."""
    list_edges(edges, field.view, cell, downhill != field.backward)


cdef inline bint next_tight_edge(const CostField* field, Edges* edges) noexcept nogil:
    while next_candidate(edges):
        # Without the tables an edge is slow to price, so one that goes the wrong way is dropped.
        if edges.by_table or most_for_tight(field, edges) >= 0:
            if is_legal(edges) and is_tight(field, edges):
                return True
    return False


cdef inline bint is_tight(const CostField* field, const Edges* edges) noexcept nogil:
    """For a legal edge."""
    if cost_of(edges) * (1 - TIGHT_TOLERANCE) > most_for_tight(field, edges):
        return False
    cdef Py_ssize_t lower = edges.neighbor if edges.backward != field.backward else edges.cell
    return not is_marked(field.view, lower, DEAD_END)


cdef inline double most_for_tight(const CostField* field, const Edges* edges) noexcept nogil:
    """How much dearer an edge's uphill end is than its downhill end, with room for rounding.
    It is the same from either end, or a route could not follow the steps that were counted."""
    cdef double own = field.costs[edges.cell], other = cost_at(field, edges.neighbor)
    if other == INFINITY:
        return -INFINITY
    cdef double rise = own - other if edges.backward != field.backward else other - own
    return rise + TIGHT_TOLERANCE * (larger(fabs(own), fabs(other)) + field.largest_start)
