# Breadth-first search, or flood fill. Walled-in goals, ranges, chokepoints, a crowd's tables and
# the step counts of a field all use it.
#
#     flood = flood_over(view, backward, queue)
#     visit(&flood, marks, source, 1)
#     spread(&flood, marks, cell_count)
#
# `marks` is by cell, and is 0 where the search has not been. A mark of one byte is just 1. A wider
# one is 1 more than the fewest steps from a source.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from ..base.bits cimport has_bit
from ..map.edges cimport Edges, is_legal, list_all_edges, list_edges, next_candidate
from ..map.map cimport Map, legal_steps, may_be_irregular
from ..map.view cimport View, neighborhood_in

ctypedef fused Mark:
    uint8_t
    uint16_t
    uint32_t


cdef struct Flood:
    View view
    bint backward
    uint32_t* queue  # keeps every cell that was reached, and needs room for one more
    Py_ssize_t head
    Py_ssize_t tail

    # The caller may set these.
    uint64_t directions  # a bit for each that may be taken; in a backward search, with its opposite
    bint by_definition  # do without the tables, as the overlay lacks the bits that go with them
    bint through_walls  # with `by_definition`: take each step that stays on the map
    bint (*admits)(const void* context, const Edges* edges) noexcept nogil  # a legal edge
    const void* context


cdef inline Flood flood_over(View view, bint backward, uint32_t* queue) noexcept nogil:
    return Flood(view, backward, queue, 0, 0, ~<uint64_t>0, False, False, NULL, NULL)


cdef inline bint spread(Flood* flood, Mark* marks, Py_ssize_t until) noexcept nogil:
    """Go on until so many cells have been expanded in all. Returns whether none is left."""
    cdef Flood own = flood[0]  # a local copy can stay in registers
    while own.head < min(own.tail, until):
        expand(&own, marks, dequeue(&own))
    flood[0] = own
    return own.head == own.tail


cdef inline Py_ssize_t dequeue(Flood* flood) noexcept nogil:
    flood.head += 1
    return flood.queue[flood.head - 1]


cdef inline void visit(Flood* flood, Mark* marks, Py_ssize_t cell, uint32_t mark) noexcept nogil:
    """Queue a cell if it is new. That is close to random, so in place of a branch the cell is
    always written, and is kept by moving the tail."""
    cdef Mark old = marks[cell]
    marks[cell] = old if Mark is not uint8_t and old else <Mark>mark
    flood.queue[flood.tail] = cell
    flood.tail += old == 0


cdef inline void expand(Flood* flood, Mark* marks, Py_ssize_t cell) noexcept nogil:
    """Visit each neighbour of a cell that has been reached, even if that is a dead end."""
    cdef uint32_t mark = 1 if Mark is uint8_t else marks[cell] + 1
    cdef const Map* map = flood.view.map
    cdef unsigned legal
    if flood.by_definition or flood.admits or may_be_irregular(map, cell):
        visit_edges(flood, marks, cell, mark)
        return
    legal = legal_steps(map, neighborhood_in(flood.view, cell)) & flood.directions
    visit_four(flood, marks, cell, legal, 0, mark)
    if flood.directions >> 4 and map.rules.count > 4:
        visit_four(flood, marks, cell, legal, 4, mark)


cdef inline void visit_edges(
    Flood* flood, Mark* marks, Py_ssize_t cell, uint32_t mark
) noexcept nogil:
    cdef Edges edges
    if flood.by_definition:
        list_all_edges(&edges, flood.view, cell, flood.backward)
    else:
        list_edges(&edges, flood.view, cell, flood.backward)
    edges.untried &= flood.directions
    while next_candidate(&edges):
        if not marks[edges.neighbor] and (flood.through_walls or is_legal(&edges)):
            if flood.admits == NULL or flood.admits(flood.context, &edges):
                visit(flood, marks, edges.neighbor, mark)


cdef inline void visit_four(
    Flood* flood, Mark* marks, Py_ssize_t cell, unsigned legal, int first, uint32_t mark
) noexcept nogil:
    """A fast path for the above, with no branch: an illegal step leads back to the cell."""
    cdef int d
    for d in range(first, first + 4):
        visit(flood, marks, cell + flood.view.map.offset[d] * has_bit(legal, d), mark)
