# A flow field: a large window that several units share in place of their routes. See flows.pyx.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from ..map.edges cimport Edges, next_edge
from ..map.lattice cimport Point, nearest_copy, point_of
from ..map.map cimport Map
from .graph cimport NOWHERE, TYPICAL_WEIGHT, Cell, Graph, list_steps, weight_between, weight_of
from .window cimport Slot, Window, find_slot


cdef struct Flow:
    Window window  # its distances include tolls. A slot with no `next` is a goal or a way out
    int64_t* untolled  # by slot: the weight of the same way without them
    Py_ssize_t users  # it is freed when the last one leaves
    Py_ssize_t reach  # how many cells were asked for
    bint is_whole  # there were no more than that
    int64_t releases  # how many fixed units had been set free when it was made
    bint is_outdated  # by an edit, or because its goals have moved


cdef inline int64_t untolled_distance(const Flow* flow, const Slot* slot) noexcept nogil:
    return flow.untolled[slot - flow.window.slots]


cdef inline Cell next_in_flow(
    const Flow* flow, const Graph* graph, const Slot* slot, Cell goal
) noexcept nogil:
    """The next cell from a slot, or NOWHERE.

    With 4 moves, if ties always went one way, an army would walk an L and narrow to a column. So
    a tie between a step to the left of the line to the goal and one to its right is dithered, in
    the proportion that keeps to that line. The dither depends on the distance that is left, so
    units that are side by side choose alike.
    """
    if slot == NULL:
        return NOWHERE
    if slot.next == NOWHERE or goal == NOWHERE or graph.map.rules.count > 4:
        return slot.next
    cdef const Map* map = graph.map
    cdef Point here = point_of(map, slot.cell), step
    cdef Point end = nearest_copy(map, point_of(map, goal), here)
    cdef const Slot* ahead = find_slot(&flow.window, slot.next)
    cdef int64_t least = ahead.distance + weight_between(graph, slot.cell, slot.next)
    cdef Cell cells[2]  # on the left and on the right
    cdef double errors[2]
    cdef double error
    cdef Edges steps
    cells[0], cells[1], errors[0], errors[1] = slot.next, slot.next, INFINITY, INFINITY
    list_steps(&steps, graph, slot.cell)
    while next_edge(&steps):
        ahead = find_slot(&flow.window, steps.neighbor)
        if ahead != NULL and ahead.distance + weight_of(graph, &steps) == least:
            step = nearest_copy(map, point_of(map, steps.neighbor), here)
            error = (step.x - here.x) * (end.y - here.y) - (step.y - here.y) * (end.x - here.x)
            if fabs(error) < errors[error < 0]:
                cells[error < 0], errors[error < 0] = steps.neighbor, fabs(error)
    if errors[0] == INFINITY or errors[1] == INFINITY:
        return cells[errors[1] < errors[0]]
    # Multiples of the golden ratio are spread evenly between 0 and 1.
    cdef double share = untolled_distance(flow, slot) // TYPICAL_WEIGHT * 0.618034 % 1
    return cells[share * (errors[0] + errors[1]) >= errors[1]]


cdef inline void release_flow(Flow* flow) noexcept nogil:
    flow.users -= 1
    if not flow.users:
        free(flow.window.slots)
        free(flow.untolled)
        free(flow)
