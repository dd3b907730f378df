# How a unit gets out of another's way where one of them is larger than a cell.
#
# A pushed unit of one cell is clear after any step aside. A larger body may need several, and the
# only single step that clears it is straight ahead of its pusher, who would then drive it across
# the map. So it looks for the nearest cell that is off the pusher's next few steps, and sets out
# for that while the pusher waits.

from libc.stdint cimport int64_t, uint32_t

from ..graph.breadth_first cimport Flood, dequeue, expand, flood_over, visit
from ..map.edges cimport Edges, next_edge
from ..map.view cimport is_open, plain_view
from .bodies cimport area_of, overlap, part_of, shifted
from .claims cimport Claims, graph_in, unit_at
from .distances cimport Distances, no_way
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit, list_steps, weight_of

cdef enum:
    LOOK_AHEAD = 12  # of the pusher's steps
    MOST_EXPANDED = 128


cdef struct Lane:  # the cells through which a pusher is likely to go
    const Graph* graph
    Cell cells[LOOK_AHEAD]
    int count


cdef struct Walker:
    const Claims* claims
    Unit unit


cdef inline Cell way_out(
    const Claims* claims, Distances distances, Unit unit, Unit pusher, uint32_t* marks,
    uint32_t* queue
) except -2 nogil:
    """The first of the fewest steps out of a pusher's lane, or NOWHERE. `marks` is all 0."""
    cdef Lane lane
    find_lane(&lane, claims, distances, pusher)
    cdef const Graph* graph = graph_in(claims, unit)
    cdef Walker walker = Walker(claims, unit)
    cdef Flood flood = flood_over(plain_view(graph.map), False, queue)
    flood.admits, flood.context = is_passable, &walker
    cdef Cell first_step = NOWHERE, cell
    cdef Py_ssize_t old_tail, i
    if is_open(flood.view, claims.now[unit]):
        visit(&flood, marks, claims.now[unit], 1)
    while first_step == NOWHERE and flood.head < min(flood.tail, MOST_EXPANDED):
        cell, old_tail = dequeue(&flood), flood.tail
        expand(&flood, marks, cell)
        for i in range(old_tail, flood.tail):  # a mark is 1 more than the first step to its cell
            marks[queue[i]] = queue[i] + 1 if flood.head == 1 else marks[cell]
            if first_step == NOWHERE and not is_in_lane(&lane, graph, queue[i]):
                first_step = marks[queue[i]] - 1
    for i in range(flood.tail):
        marks[queue[i]] = 0
    return first_step


cdef inline bint is_passable(const void* context, const Edges* edges) noexcept nogil:
    """Whether a step keeps clear of the chain of pushers, and of the moves that are settled."""
    cdef const Walker* walker = <const Walker*>context
    cdef const Claims* claims = walker.claims
    cdef const Graph* graph = graph_in(claims, walker.unit)
    cdef Unit occupant, claimant
    cdef Cell part
    for i in range(area_of(graph)):
        part = part_of(graph, edges.neighbor, i)
        occupant, claimant = unit_at(claims.occupants, part), unit_at(claims.claimants, part)
        if occupant != NOBODY and claims.movers[occupant].is_pending:
            return False
        if claimant != NOBODY and not claims.movers[claimant].is_pending:
            return False
    return True


cdef inline bint is_in_lane(const Lane* lane, const Graph* graph, Cell cell) noexcept nogil:
    for i in range(lane.count):
        if overlap(lane.graph, lane.cells[i], graph, cell):
            return True
    return False


cdef inline int find_lane(
    Lane* lane, const Claims* claims, Distances distances, Unit unit
) except -1 nogil:
    """Go down the unit's distances from the cell that it has claimed. Go straight on at a tie, and
    where its distances are not known."""
    cdef Cell behind = claims.now[unit], cell = claims.next[unit], ahead, straight
    cdef int64_t left, least, total
    cdef Edges steps
    distances.prepare(unit, behind)
    lane.graph, lane.count = graph_in(claims, unit), 0
    while lane.count < LOOK_AHEAD and is_open(plain_view(lane.graph.map), cell):
        lane.cells[lane.count], lane.count = cell, lane.count + 1
        left, least = distances.to_goal(unit, cell), no_way()
        if left == 0:
            break
        ahead = straight = shifted(lane.graph.map, cell, behind, cell)
        list_steps(&steps, lane.graph, cell)
        while left < no_way() and next_edge(&steps):
            total = distances.to_goal(unit, steps.neighbor) + weight_of(lane.graph, &steps)
            if total <= left and total < least + (steps.neighbor == straight):
                ahead, least = steps.neighbor, total
        behind, cell = cell, ahead
    return 0
